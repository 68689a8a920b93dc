"""Find what has changed: the view and the arms go in, and things that came or went come out."""
