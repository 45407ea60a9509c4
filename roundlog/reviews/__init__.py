"""A whole fight made ready for looking back on: its story, its boards, its checks and its chances."""

from roundlog.reviews.reviewing import Review, review

__all__ = ["Review", "review"]
