"""Says whether one run, or one strategy, is better than another."""
