"""Players from outside: Python classes and programs, each run in a process of its own."""
