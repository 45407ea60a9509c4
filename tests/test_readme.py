import re
import shlex

import pytest

from support import ROOT, cli

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_readme_runs_as_written(tmp_path, capsys):
    printed = {}
    for line in re.findall(r"^\$ roundlog (.*?) +#", README, re.M):
        command, _, target = line.partition(" > ")
        words = shlex.split(command)
        # A server would run for ever. Its own tests start one.
        printed[words[0]] = cli(*words, *(["--help"] if words == ["serve"] else []), input="")
        if target:
            (tmp_path / target).write_text(printed[words[0]], encoding="utf-8")
    assert "The fight is over" in printed["run"] and "nothing is written" in printed["do"]
    before, after = re.search(r"initiative: (\d+) → (\d+)", printed["do"]).groups()
    assert int(after) == int(before) + 2
    assert (tmp_path / "fight.html").exists()
    exec(re.search(r"```python\n(.*?)```", README, re.S)[1], {})
    assert capsys.readouterr().out.strip()


def test_the_opening_example_is_what_happens(tmp_path):
    (tmp_path / "fight.toml").write_text(cli("rules", "nemisis", "--starter"), encoding="utf-8")
    cli("run", "fight.toml", "--auto", "--seed", 1)
    line, told = re.search(r"```text\n> (.*)\n(.*)\n", README).groups()
    assert cli("do", line, "--json") and told in " ".join(cli("log", "--all").split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for link in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]+)', prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings], link


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in README] == []


def test_every_picture_is_shown_and_can_be_remade():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    script = (ROOT / "scripts" / "pictures.py").read_text(encoding="utf-8")
    kept = {picture.stem for picture in (ROOT / "docs" / "images").iterdir()}
    assert kept == set(re.findall(r"images/([\w-]+)\.png", manual))
    assert kept == set(re.findall(r'photograph\(\w+, "([\w-]+)"', script))


def test_every_path_on_the_architecture_page_is_there():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    paths = re.findall(r"`([\w-]+/[\w./-]*)`", page)
    assert len(paths) > 30 and [path for path in paths if not (ROOT / path).exists()] == []
