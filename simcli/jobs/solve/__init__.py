"""The chances in one position, and the shot to fire there."""
