"""The side of a Python bot: the classes that it uses, and the process that it lives in."""
