"""Measures speed and strength on this machine, beside the project's targets."""
