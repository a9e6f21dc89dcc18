"""Flags, config files and Python arguments, turned into one frozen value for each job."""
