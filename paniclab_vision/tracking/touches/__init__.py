"""Decide touches: tracks of hands go in, and each touch comes out once, with its chance."""
