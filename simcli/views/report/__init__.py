"""A run as charts and one page."""
