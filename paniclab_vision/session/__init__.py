"""One table in play, and the only writer of scores.

Taps, photos and the camera's observations go in as commands. A state for the screens and a
snapshot for storage come out. `roll.py` has the phases that every roll goes through.
"""
