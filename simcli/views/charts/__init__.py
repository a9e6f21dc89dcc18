"""Results as pictures. They are drawn as SVG here, and other formats are converted from that.

A plotting library takes longer to load than all of a report takes to draw.
"""
