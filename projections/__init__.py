"""What it adds up to: pure folds from events to state, narration and each viewer's view."""
