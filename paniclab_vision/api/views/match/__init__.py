"""Views of the score: matches go in, and rows, questions, replays and standings come out."""
