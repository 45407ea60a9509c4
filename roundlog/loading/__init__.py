"""What a fight starts from: its file, the files that it names, the party and the installed rule systems."""

import os
from collections.abc import Mapping
from typing import Any

FightFile = str | os.PathLike[str] | Mapping[str, Any]
