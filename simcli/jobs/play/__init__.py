"""A person's match against a strategy, apart from the screens that show it."""
