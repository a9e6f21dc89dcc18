"""Tries bots out, and finds what is wrong with them."""
