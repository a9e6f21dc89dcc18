"""The command line. A command only parses, calls and prints.

Each imports what it calls inside its function, so that `--help` loads nothing but click.
"""
