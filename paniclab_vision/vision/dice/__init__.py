"""Detected pieces go in, and what the dice show and where the tokens lie comes out."""
