"""Follow a video: frames go in, and observations of rolls and touches come out.

`tracker.py` is the way in, `observations.py` what comes out, and `settings.py` holds the numbers.
"""
