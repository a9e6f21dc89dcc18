"""Statistics, from running counts to the rows of the result files."""
