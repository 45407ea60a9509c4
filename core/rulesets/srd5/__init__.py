"""Fifth edition: combat as in the System Reference Document 5.1."""
