"""A route as data, from which both its handling and its description are made."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar, get_type_hints

import msgspec
from msgspec import NODEFAULT, Meta, Struct

from roundlog import hosting, limits
from roundlog.server.problems import bad_request

Handler = TypeVar("Handler", bound=Callable[..., object])
Who = Literal["anyone", "seat", "gm", "host"]
# A write counts against a seat's commands a second. A report reads whole fights, and must not hold up play.
Work = Literal["read", "write", "report"]

JSON = "application/json"
FILE = "application/octet-stream"
EntryNumber = Annotated[int, Meta(ge=0, le=2**53)]
Label = Annotated[str, Meta(min_length=1, max_length=limits.NAME_LENGTH)]


@dataclass
class Operation:
    """The handler takes a `Call` (a `Visit` if anyone may ask, or a `HostCall`), and then the query's fields.

    It runs in a worker's thread, but for an `async` report, which hands its own work to `call.reports`.
    """

    method: str
    path: str
    handler: Callable[..., object]
    who: Who = "seat"
    work: Work = "read"
    status: int = 200
    takes: Mapping[str, Any] = field(default_factory=dict)  # the body's type or types, by media type
    media_type: str = JSON
    headers: Mapping[str, str] = field(default_factory=dict)  # those that it reads, and what they mean
    takes_sheets: bool = False  # a party or bestiary file, which may be larger than other bodies
    receipt: bool = False  # its answer is in no entry, so the server keeps it for a retry
    minimal: Callable[[Any], hosting.Sending] | None = None  # its handler under `Prefer: return=minimal`

    def __post_init__(self) -> None:
        self.takes = {kind: each if type(each) is tuple else (each,) for kind, each in self.takes.items()}
        hints = get_type_hints(self.handler, include_extras=True)
        _, *parameters = inspect.signature(self.handler).parameters.values()
        self.gives: Any = hints["return"]
        self.required = [each.name for each in parameters if each.default is each.empty]
        defaults = {each.name: each.default for each in parameters if each.name not in self.required}
        fields = [(each.name, hints[each.name], defaults.get(each.name, NODEFAULT)) for each in parameters]
        self.query: type[Struct] = msgspec.defstruct("Query", fields)

    def arguments(self, query: Mapping[str, str]) -> dict[str, Any]:
        for name in self.required:
            if name not in query:
                raise bad_request(f"The query has no `{name}`", f"Add ?{name}=… to the address.")
        try:
            return msgspec.structs.asdict(msgspec.convert(dict(query), self.query, strict=False))
        except msgspec.ValidationError as error:
            raise bad_request(error) from None


class Receipt(Struct, frozen=True):
    """The answer to a command that is sent with `Prefer: return=minimal`."""

    entry: int
    """The number of the command's entry."""


class Operations(list[Operation]):
    def add(self, method: str, path: str, **details: Any) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append(Operation(method, path, handler, **details))
            return handler

        return register


Shape = TypeVar("Shape")


def decoded(body: bytes, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise bad_request(error) from None
