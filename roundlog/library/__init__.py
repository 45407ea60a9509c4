"""`Log` and `Fight`, as `roundlog` publishes them, and the one path by which a command is written."""
