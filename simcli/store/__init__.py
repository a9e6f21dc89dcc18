"""The folder of a run or a contest: its journal, and the files that are written from it."""
