"""Gives the shots of a stored run or contest in bulk."""
