"""Starts, confines, times and kills processes. Nothing here knows Battleship."""
