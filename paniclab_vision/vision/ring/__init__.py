"""Detected tiles go in, and the ring comes out: its order, its gaps and its plane."""
