"""Stored formats and their migrations, and what keeps a session in them."""
