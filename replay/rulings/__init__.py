"""Putting the past right: rulings, requests for them, and how one may turn out."""
