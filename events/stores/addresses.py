"""Telling a database's address from a file's name, so that no password is printed or made into a file."""

import re

from roundlog.events.refusal import Refusal

# As libpq, SQLAlchemy and JDBC write the scheme.
_SCHEME = re.compile(r"\s*(?:jdbc:)?postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_SETTINGS = re.compile(r"\s*(?:host|hostaddr|port|dbname|user|password|service|sslmode)\s*=")
_ANY_ADDRESS = re.compile(
    r"""
    ://                                  # any URL
    | ^\W*postgres[\w+]*:                # one that `pathlib` has tidied, or that has lost a slash
    | (?:password|passwd|pwd)\W{0,2}=    # a setting, in any driver's style
    | ^[^\s/\\:]*:[^/\\]\S*@             # user:password@host
    """,
    re.IGNORECASE | re.VERBOSE,
)


def is_postgres(where: str) -> bool:
    """Whether it is a PostgreSQL URL, or libpq's `host=… dbname=…`."""
    return bool(_SCHEME.match(where) or _SETTINGS.match(where))


def for_libpq(where: str) -> str:
    scheme = _SCHEME.match(where)
    return f"postgresql://{where[scheme.end() :].rstrip()}" if scheme else where


def may_hold_password(text: str) -> bool:
    return is_postgres(text) or bool(_ANY_ADDRESS.search(text))


def refuse_address(name: str) -> None:
    """Call this before a name is used as a file's, or put in a message."""
    if may_hold_password(name):
        raise Refusal(
            "bad_url",
            "That is an address, where a file's name is needed. It is not shown, as it may hold a password.",
            "Name a file. A log can also be postgresql://USER:PASSWORD@HOST:PORT/DATABASE.",
        )
