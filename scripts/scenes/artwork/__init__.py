"""The pieces of a game as sprites: photographed, reprinted or drawn anew."""
