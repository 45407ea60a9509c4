"""What happened: commands, events, hash-chained entries, and the stores that keep them."""
