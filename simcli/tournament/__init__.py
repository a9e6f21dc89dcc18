"""A tournament: its configuration, and the playing of its games in order."""
