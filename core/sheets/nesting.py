"""The limit on depth, checked before TOML or JSON is parsed: a long dotted key alone can take gigabytes."""

import re
from itertools import accumulate

from roundlog.events import limits

# Each may lack its end, so that a bad file too is passed over only once.
_TEXT_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*+"?|'''
    r"""'''.*?(?:'{3,5}|\Z)|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)


def check_nesting(text: str, name: str) -> None:
    bare = _TEXT_OR_COMMENT.sub("", text)
    brackets = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", bare))
    parts = (key.count(".") + 1 for key in re.split(r"[][{}=,:\n]", bare))
    if max(brackets, default=0) > limits.DEPTH or max(parts) > limits.DEPTH:
        raise limits.over_limit(f"The nesting in {name}", limits.DEPTH, "levels")
