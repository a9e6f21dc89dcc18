"""The run folder: the files that a tournament leaves behind."""
