"""Moving through time: seek, snapshots, undo and redo, rulings on rolls, and verification."""
