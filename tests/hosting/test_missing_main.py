"""A host's log has no `main`, which is what a verb looks at when it is given no campaign."""

from support import cli


def test_no_verb_speaks_of_main_as_though_it_were_there(tmp_path):
    log = "--log", tmp_path / "groups.db"
    owls = cli("campaign", "create", "Owls", "--json", *log)["id"]
    for verb in ("seat list", "party list", "bestiary list", "plan list"):
        assert "There is no campaign main." in cli(*verb.split(), *log)
    assert 'There is no campaign "main"' in cli("seat", "revoke", "The GM", *log, exit_code=2)
    assert "There is no campaign main." in cli("campaign", "homebrew", *log, exit_code=2)
    assert f"--rules NAME --campaign {owls}`" in cli("party", "list", "--campaign", owls, *log)
    assert "this seat begins it" in cli("seat", "add", "Ana", *log)
    assert "The campaign main has no party." in cli("party", "list", *log)
