"""The score sheet, with a row for each roll.

What was seen of a round and what the players said of it go in; results and standings come out.
"""
