"""Plays a tournament into a run folder."""
