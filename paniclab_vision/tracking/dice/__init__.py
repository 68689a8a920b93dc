"""Follow a throw: readings of dice and their places go in, and its start and end come out."""
