"""The strategies that can be entered, and the specs that name them."""
