"""What each command does, with no parsing of flags and no printing."""
