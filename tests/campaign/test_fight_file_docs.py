import re
import shlex

from support import ROOT, cli


def test_the_fight_files_page_runs_as_written(tmp_path):
    page = (ROOT / "docs" / "fight-files.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    printed = [cli(*shlex.split(line.partition(" > ")[0])) for line in re.findall(r"\$ roundlog (.*)", page)]
    assert "## The ford" in printed[-1]
