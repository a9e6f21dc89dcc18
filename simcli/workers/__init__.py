"""Plays units of work on processes or a cluster, and hands back their records in order.

A unit is anything that cannot be divided. Nothing here knows Battleship.
"""
