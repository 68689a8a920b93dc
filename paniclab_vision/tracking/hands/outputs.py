"""What the four networks for hands take and give. A change here needs new weights."""

# The arm detector gives maps with a cell for every few pixels of the stabilised view.
CELL_PIXELS = 4
HAND = 0  # The log odds of a hand with its wrist. It is the hand reader's first output too.
ARM = 1  # The log odds of any part of an arm.
ARM_VECTORS = slice(2, 8)  # To the palm, to the forearm, and the way from shoulder to fingers.
ARM_SIGMAS = slice(8, 11)  # The logarithms of those vectors' likely errors.

# The hand reader looks at one hand.
HAND_VECTORS = slice(1, 9)  # The fingers, the palm, the forearm, and the fingers' step.
HAND_SIGMAS = slice(9, 13)
UNIT_PIXELS = 16  # The unit of both networks' vectors, but for the way, whose length is 1.

# The touch reader compares two close-ups of one hand's fingers.
DOWN = 0  # The log odds that they lie on the table, by the later one's shadows alone.
STILL = 1  # The log odds that they have moved by less than half a millimetre.
SPANS_SECONDS = (0.045, 0.22)  # The first catches the rest of a slap, and the second a drift.

# The landing reader takes a row of features for each frame of a track, as bytes.
FEATURES = 34
FEATURE_ZERO = 128  # The byte that stands for nought.
FEATURE_STEPS = 32  # How many bytes make a unit.
HAS_ENDED = 1  # The feature of the last row that says whether the hand is gone.
RECALLED_SECONDS = 2.4  # It is shown so much of a track: a hover, and how the hand came.
LANDED = 0  # The log odds that the hand has landed on a tile, and is not counting.
AGE = 1  # How long ago it landed.
AGE_SIGMA = 2  # The logarithm of that age's likely error.
AGE_UNIT_SECONDS = 0.05
TIMED_FRAMES = 3  # Only so many of a landing's first frames have an age.
