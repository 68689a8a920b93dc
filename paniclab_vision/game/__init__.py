"""Cards, dice, both rule sets and the score. Standard library only; knows no pictures."""
