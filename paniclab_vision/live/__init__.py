"""Cameras, and following a game from frame to frame."""
