"""A ruling or a doubt goes in, and the sentences for the players come out."""
