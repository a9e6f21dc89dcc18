"""Games and positions that a user makes and steps, to train or to test a bot."""
