import pytest
from transitions import MachineError
from transitions.extensions import GraphMachine

from roundlog.core.referee import phases
from roundlog.events import PhaseEntered

from support import ROOT, fight_file, play, refused, sheet


def entered(log, lines):
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew", speed=6), sheet("Thug", "gang", 3)))
    play(fight, lines)
    return " ".join(e.phase for entry in fight.entries() for e in entry.events if isinstance(e, PhaseEntered))


@pytest.mark.parametrize(
    ("lines", "then"),
    [
        ("Mara: pass", "repeat attack"),
        ("Mara: punch Thug; Mara: roll 2; Thug: take", "defend repeat attack"),
        ("Mara: punch Thug; Mara: roll 20; Thug: take; Mara: roll 3", "defend damage repeat ended"),
        ("Mara: pass; Thug: pass; Mara: pass", "repeat attack repeat attack repeat initiative attack"),
        ("Mara: punch Thug; Mara: roll 2; gm: end", "defend repeat ended"),
    ],
)
def test_a_round_passes_through_its_phases(log, lines, then):
    assert entered(log, lines) == f"initiative attack {then}"


def test_play_is_refused_by_the_machine_itself(log, monkeypatch):
    monkeypatch.delitem(phases.MACHINE.events["defend"].transitions, "attack")
    with refused("broken_rules", "the defend phase cannot follow attack") as caught:
        entered(log, "Mara: punch Thug; Mara: roll 2")
    assert isinstance(caught.value.__cause__.__cause__, MachineError)


@pytest.mark.parametrize("edge", [("attack", "damage"), ("damage", "attack"), ("ended", "initiative")])
def test_no_phase_can_be_skipped(edge):
    with pytest.raises(ValueError, match="cannot follow"):
        phases.advance(*edge)


def test_the_docs_diagram_is_drawn_from_the_machine():
    machine = GraphMachine(
        states=list(phases.PHASES),
        transitions=phases.TRANSITIONS,
        initial="setup",
        auto_transitions=False,
        graph_engine="mermaid",
    )
    drawn = [line.strip() for line in machine.get_graph().draw(None).splitlines() if "-->" in line]
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert [line.strip() for line in page.splitlines() if "-->" in line] == drawn
