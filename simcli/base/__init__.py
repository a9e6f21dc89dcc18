"""What every layer uses: errors, a thread for slow calls, and values and text as written."""
