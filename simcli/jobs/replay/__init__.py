"""Shows one game or duel of a stored run or contest, shot by shot."""
