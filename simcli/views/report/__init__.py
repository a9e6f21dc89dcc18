"""A run or a contest as charts and pages."""
