"""What a campaign's own entries add up to, and how they are told."""
