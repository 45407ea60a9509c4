"""Blows along the timeline: as of any entry, and as an undo or a ruling changes them."""
