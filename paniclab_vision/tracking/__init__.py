"""Frames in, typed observations out: the ring, the rolls and the hands that land."""
