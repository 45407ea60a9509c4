"""What the story and the cards say of a spell."""

import pytest

from .arena import arena, cast
from .props import REVISED, knows, told


@pytest.mark.parametrize(
    ("spell", "how", "lines", "words"),
    [
        ("mage armor", "Ana", "", "affected by mage armor for 8 hours"),
        ("feeblemind", "Imp", "all 1; 2", "feebleminded for 30 days"),
        ("moonbeam", "Orc", "2; Orc: take; 1 1", "Orc (fails with 2) loses 2 HP (moonbeam)"),
        ("fireball", "Orc", "2; Orc: resist; all 1", "Orc (saves, by legendary resistance) loses 4 HP"),
        ("hold person", "Orc", "2; Orc: take", "at Orc; Orc fails a Wisdom save (2 against DC 13)"),
        ("ice storm", "Bo, Imp", "2; 15; 3 3; all 1", "rolls 6 + 4 damage"),
        ("command", "Imp flee", "2; Orc: end; Bo: end", "spends the turn obeying the command"),
    ],
)
def test_the_story_of_a_spell(spell, how, lines, words):
    assert words in told(cast(spell, how, lines, orc={"legendary_resistance": 3}))


def test_the_story_of_exhaustion():
    story = told(cast("greater restoration", "Bo", before="gm: exhaustion Bo 3"))
    assert "Bo is now exhausted" in story
    assert "Bo is now at exhaustion level 2" in story


def test_a_burst_is_told_apart_from_the_hit_before_it():
    story = told(cast("ice knife", "Orc", "15; 1; Ana: catch Orc; 2; 1 1", **REVISED))
    assert "for 1: 100 → 99; Orc (fails with 2) loses 2 HP: 99 → 97" in story


def test_a_blow_that_ends_a_shape_is_told_as_two_wounds_which_add_up():
    lines = "2; Orc: end; Bo: attack Orc extra=12; 19; 8"
    story = told(cast("polymorph", "Orc wolf", lines, orc={"cr": 2}).has(orc=91))
    assert "for 11: 11 → 0" in story
    assert "loses 9 HP: 100 → 91" in story


@pytest.mark.parametrize(
    ("ward", "harm", "name", "label"),
    [
        ("heroism", "fear Bo; 2", "frightened", "frightened, held off"),
        ("calm emotions", "hypnotic pattern Bo; 2", "entranced", "entranced, held off"),
        ("freedom of movement", "web Bo; until Bo; 2", "webbed", "webbed, not restrained"),
    ],
)
def test_a_card_says_what_an_immunity_holds_off(ward, harm, name, label):
    before = f"until Orc; Orc: cast {harm}; until Ana"
    table = cast(ward, "Bo", before=before, orc=knows("fear", "hypnotic pattern", "web"))
    assert label in [chip.label for chip in table.fighter("bo").chips]
    table.play(f"gm: clear {'Bo freedom of movement' if name == 'webbed' else 'Ana concentrating'}")
    assert name in [chip.label for chip in table.fighter("bo").chips]


def test_a_cure_for_two_poisons_does_not_say_that_one_is_left():
    bites = {"attacks": 2, "actions": [{"name": "bite", "to_hit": 5, "condition": "poisoned"}]}
    table = arena(orc=bites, bo=knows("lesser restoration")).play("until Orc" + "; Orc: attack Ana; 15" * 2)
    story = told(table.play("Bo: cast lesser restoration Ana"))
    assert "Ana is no longer poisoned" in story
    assert "still" not in story


def test_the_end_of_a_spell_names_all_that_it_gave():
    assert "no longer frightened or fleeing" in told(cast("fear", "Imp", "2; Ana: stop concentrating"))


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ({}, "affected by Leadership"),
        ({"name": "wolf form"}, "in wolf form"),
        ({"name": "stunning"}, "trying a stunning strike"),
    ],
)
def test_an_effect_s_name_is_worded_to_follow_is(effect, words):
    action = {"name": "Leadership", "effect": effect | {"turns": 1, "rolls": {"attack": 1}}}
    story = told(arena({"actions": [action]}).play("Ana: use leadership Bo; until Imp"))
    assert f"Bo is now {words}" in story
    assert f"Bo is no longer {words}" in story
    assert "is leadership" not in story


def test_a_headline_names_all_that_a_spell_gives():
    assert cast("fear", "Imp", "2").fight.story().blows[-1].deed.endswith("is now frightened and fleeing")


@pytest.mark.parametrize(
    ("targets", "deed"),
    [
        ("Ana, Bo", "casts bless on Ana, Bo and is now blessed; Bo is now blessed"),
        ("Ana", "casts bless on Ana"),
    ],
)
def test_a_headline_that_lists_the_blessed_does_not_leave_out_their_caster(targets, deed):
    assert cast("bless", targets).fight.story().blows[-1].deed == deed


def test_stopping_a_spell_is_said_once():
    assert "Ana stops concentrating; Bo is no" in told(cast("bless", "Bo", "Ana: stop concentrating"))


def test_a_smite_is_named_with_its_hit():
    table = arena({"features": ["divine smite"], "slots": [2]})
    table.play("Ana: attack Orc; 15; Ana: add divine smite; 4; 3 3")
    assert "Ana hits Orc (20 against 12) with divine smite for 10: 100 → 90" in told(table)
    assert table.fight.story().blows[-1].deed == "hits Orc with their sword and divine smite"


def test_an_attack_that_sanctuary_stops_is_said_to_be_lost():
    assert "and loses the attack" in told(cast("sanctuary", "Bo", "until Orc; Orc: attack Bo; 2"))


def test_the_menu_says_how_many_targets_the_lowest_slot_has():
    bless = next(o for o in arena(knows("bless")).fight.status().prompts[0].options if o.name == "cast bless")
    assert "More targets than 3 take a higher slot." in [note.text for note in bless.items[0].notes]


@pytest.mark.parametrize("hidden", [False, True])
def test_players_are_told_all_that_an_effect_gives_but_not_its_hidden_cause(hidden):
    table = cast("fear", "Imp", "2; gm: clear Ana concentrating", ana={"hidden": hidden})
    story = "\n".join(blow.text for blow in table.fight.story(viewer="players").blows)
    assert "is now frightened and fleeing" in story
    assert "Imp is no longer frightened or fleeing" in story


@pytest.mark.parametrize(
    ("spell", "how", "lines", "words"),
    [
        ("branding smite", "", "Ana: attack Orc; 15; 4; 3 3", "with branding smite for 10"),
        ("scorching ray", "Imp", "15; 6 6", "Imp is dead; Ana loses ray 2 and loses ray 3"),
        ("bless", "Ana, Bo, Orc, Imp", "", "casts it at level 2, since level 1 is too low for that"),
        ("sanctuary", "Bo", "Ana: end; Orc: cast poison spray Bo; 2", "loses poison spray against Bo"),
    ],
)
def test_what_a_spell_adds_loses_or_costs_is_said(spell, how, lines, words):
    assert words in told(cast(spell, how, lines, orc=knows("poison spray"), imp={"hp": 5}))


def test_a_card_says_that_a_globe_keeps_a_cloud_out():
    table = cast(
        "globe of invulnerability", "Bo", "until Orc; Orc: cast fog cloud Bo", orc=knows("fog cloud")
    )
    assert "fog cloud, held off" in [chip.label for chip in table.fighter("bo").chips]


def test_a_concentration_save_is_not_told_as_one_against_the_next_wound():
    table = arena(ana={"spells": ["warding bond", "shield of faith"]}, orc=knows("fireball"))
    table.play("Ana: cast shield of faith Ana free; Ana: cast warding bond Bo; until Orc")
    table.play("Orc: cast fireball Ana, Bo; 2; 2; all 1; 3")
    assert "save against losing concentration (3 against DC 10)" in told(table)


def test_nobody_is_shown_as_deaf_while_a_globe_keeps_a_silence_out():
    table = cast("globe of invulnerability", "Bo", "Orc: cast silence Bo", orc=knows("silence"))
    assert "deafened" not in told(table.has(bo="-deafened"))
    table.play("Ana: zone globe of invulnerability Imp").has(bo="deafened")
    table.play("Ana: zone globe of invulnerability Bo").has(bo="-deafened")
    table.play("Orc: stop concentrating").has(bo="-silence")


def test_temporary_hp_are_not_asked_for_as_healing():
    [prompt] = cast("false life").fight.status().prompts
    assert prompt.question.startswith("Roll 1d4 for temporary HP: false life")


@pytest.mark.parametrize(
    ("secret", "figures"), [(False, "13 against 12"), (True, "leaving out an unseen change, 15 against 12")]
)
def test_a_hit_is_told_with_what_cutting_words_left_of_it(secret, figures):
    table = arena({"features": ["cutting words"], "secret": secret})
    assert f"hits Bo ({figures})" in told(
        table.play("until Orc; Orc: attack Bo; 10; Ana: cutting words; 2; 4")
    )


@pytest.mark.parametrize(
    ("trait", "lines", "words"),
    [
        ("heated body", "Ana: attack Orc; 15; 4; 3", "loses 3 HP (heated body)"),
        ("barbed hide", "Ana: grapple Orc; 20; 1; until Bo; 3", "loses 3 HP (barbed hide)"),
    ],
)
def test_the_story_names_a_trait_that_hurts(trait, lines, words):
    assert words in told(arena(orc={"features": [trait]}).play(lines))
