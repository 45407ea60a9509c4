"""Fifth-edition characters from the programs where players keep them.

Each source (`foundry`, `beyond`) fills in a `Character` with what its file says. `conversion` makes the
shortest sheet that plays the same, so that an imported hero gains levels as a typed one does.
"""
