"""Prints the OpenAPI document, for generating types without starting a server."""

import sys

import msgspec

from roundlog.server import openapi
from roundlog.server.routes import OPERATIONS

if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.json.encode(openapi.describe(OPERATIONS)))
