"""Boxes in unseen styles go in, and what corrections teach about them comes out."""
