"""A campaign's own chain: reading it, and what fights and the time between them do to its characters."""
