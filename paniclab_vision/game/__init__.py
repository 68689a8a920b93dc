"""The game itself: cards, dice, the race, and a rules object for each rule set.

A ring and a roll go in, and a ruling comes out. It needs only the standard library.
"""
