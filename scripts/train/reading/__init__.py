"""Examples and training steps for the networks that read a table."""
