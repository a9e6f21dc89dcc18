"""Plays one game of a run again, shot by shot."""
