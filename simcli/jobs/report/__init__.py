"""Finds the games that a report shows. No bot is ever run for it."""
