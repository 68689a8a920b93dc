"""The printable `shapes` game."""
