"""A hero from a class and a level.

`hero` has the few fields that a player writes. `building` works out the rest from the tables, whenever the
sheet is read, so that a new level or a new Strength score changes all that follows from it.
"""
