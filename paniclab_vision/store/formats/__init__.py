"""The stored formats: the engine's objects go in, and JSON for every later release comes out.

`stored_types.py` defines what is in a file. The engine's own classes may change freely, since
only the mappings here join the two.
"""
