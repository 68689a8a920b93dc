"""Players at the table: their arms, their habits, their throws, and films of whole races."""
