"""Deals layouts, or searches for those on which a strategy needs the most shots."""
