"""The game: its rules, its notation and the referee."""
