"""The bare table, and what has been put on it or taken away."""
