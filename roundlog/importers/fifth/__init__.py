"""Fifth-edition creatures from elsewhere.

Each source (`pasted`, `database`, `open5e`, `improved_initiative`, `table`) fills in a `StatBlock`, leaving
its prose as prose. `conversion` makes a sheet of that, so a wording that is read from one source is read from
all. `features` hands each paragraph to its reader, and `reading` plays its sentences by the phrases of the
modules that it imports: `openings`, `outcomes`, `afflictions` and the rest.

The text is untrusted. A pattern repeats within a bound, or runs on one sentence, whose length is bounded.
"""
