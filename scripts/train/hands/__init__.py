"""Examples and training steps for the four networks that follow hands."""
