"""Each fight file under cases/ ends with a `# expect:` line that gives its right result."""

import json

import pytest

from support import ROOT, cli

CASES = sorted((ROOT / "tests" / "cases").rglob("*.toml"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_case(case, path):
    text = case.read_text(encoding="utf-8")
    expected = json.loads(text.rpartition("# expect:")[2])
    if expected.pop("refused", False):
        script = text.split("'''")[1].strip().splitlines()
        refusal = cli("run", case, "--json", "--log", path, exit_code=2)
        assert refusal["message"].startswith(f"Script line {len(script)},")
        return
    status = cli("run", case, "--json", "--log", path)
    fighters = {f["id"]: [f["hp"], f["status"]] for f in status["fighters"]}
    assert expected.pop("fighters", {}).items() <= fighters.items()
    if (wanted := expected.pop("prompts", None)) is not None:
        prompts = {prompt["fighter"]: prompt for prompt in status["prompts"]}
        assert prompts.keys() == wanted.keys()
        for id, asks in wanted.items():
            offered = {option["name"] for option in prompts[id]["options"]}
            if isinstance(asks[0], int):
                assert prompts[id]["dice"] == asks
            else:
                assert offered and [f"{'+' if a[1:] in offered else '-'}{a[1:]}" for a in asks] == asks
    assert expected.items() <= status.items()
