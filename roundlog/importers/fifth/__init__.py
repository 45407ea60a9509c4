"""Fifth-edition creatures from elsewhere.

Each source (`pasted`, `database`, `improved_initiative`, `table`) fills in a `StatBlock`, leaving its prose
as prose. `conversion` makes a sheet of that, so a wording that is read from one source is read from all.

The text is untrusted. Every pattern here repeats within a bound, or possessively, and so takes linear time.
"""
