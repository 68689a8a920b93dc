"""Generated tables with exact labels, for training, measuring and tests."""
