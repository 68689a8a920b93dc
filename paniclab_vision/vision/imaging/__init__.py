"""Pictures and the operations on their pixels. It knows nothing of the game."""
