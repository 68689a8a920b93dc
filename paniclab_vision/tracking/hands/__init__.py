"""Hands: find them, follow them, and tell their touches."""
