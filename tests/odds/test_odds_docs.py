import re
import shlex
from math import sqrt
from pathlib import Path

import pytest

from support import ROOT, cli

PAGE = (ROOT / "docs" / "odds.md").read_text(encoding="utf-8")
FIGHTS = 60  # in place of the page's thousands


@pytest.fixture(autouse=True)
def _the_pages_files():
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(text, encoding="utf-8")


def commands(fights):
    lines = re.findall(r"\$ roundlog (.*)", PAGE)
    return [shlex.split(line.replace("--fights 2000", f"--fights {fights}")) for line in lines]


def test_the_odds_page_runs_as_written():
    printed = "".join(cli(*command) for command in commands(4))
    for promised in ("Fight 3 is in the log", "Beyond noise", "Cedric's turn", "Chance that", "Engine dice"):
        assert promised in printed
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})


@pytest.mark.parametrize("armour", ["light", "medium", "heavy"])
def test_a_shorter_run_bears_out_the_armour_table(armour):
    command = next(words for words in commands(FIGHTS) if f"Cedric.armour={armour}" in words)
    found = cli(*command, "--json")
    stated = re.search(rf"\| {armour} \| ([\d.]+)% \| ([\d.]+)%", PAGE).groups()
    for variant, chance in zip(("first", "second"), (float(each) / 100 for each in stated), strict=True):
        noise = 2.6 * sqrt(chance * (1 - chance) / FIGHTS)
        assert found[variant]["chances"]["south"]["share"] == pytest.approx(chance, abs=noise)
