"""What every layer uses: errors, and values and text as people and programs write them."""
