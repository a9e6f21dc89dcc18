"""Whoever plays: built-ins, Python bots and programs, behind one interface."""
