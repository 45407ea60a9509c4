"""Phrases for creatures that swallow, engulf or cling."""

from roundlog.importers.fifth.afflictions import with_its_source
from roundlog.importers.fifth.aims import Unread, aim_of
from roundlog.importers.fifth.draft import THIS, Draft, Found, opposite, phrase, require
from roundlog.importers.fifth.hindrances import change, ended_by_an_action
from roundlog.importers.fifth.sentences import damage_in


@phrase(
    r"(?:is|be) (?:also )?(?P<how>swallowed|engulfed)(?: by ME)?"
    r"(?P<freed> and (?:the (?:grapple|grappled condition) ends|no longer grappled))?",
    r"ME (?P<how>swallow)s T (?P<freed>which is no longer grappled)",
    r"^ME (?P<how>engulf|swallow)s (?P<aim>a .+)$",
)
def _swallowed(draft: Draft, found: Found) -> None:
    if aim := found.groupdict().get("aim"):
        draft.aim(aim_of(aim))
    draft.is_about_itself = draft.is_open = False
    name = found["how"].removesuffix("ed") + "ed"
    if name == "swallowed":
        draft.lasting(name=name, actions=[draft.trigger("ended", {"apply": {"conditions": ["prone"]}})])
        draft.add(ends=["grappled"])
    else:
        draft.lasting(name=name, actions=[with_its_source(draft)])
        if "my grappled" in draft.only:  # it has no way out but the grapple's
            free = draft.trigger(["turn start", "turn end"], THIS, whose="any", **{"if": "self not grappled"})
            draft.amend(actions=[free])


@phrase(r"^ability checks made to escape this grapple have disadvantage")
def _hard_to_escape(draft: Draft, found: Found) -> None:
    draft.amend(changes=[change("check", "disadvantage", "athletics or acrobatics, target source")])


@phrase(r"is transported to a harmless demiplane")
def _banished(draft: Draft, found: Found) -> None:
    draft.lasting(conditions=["banished"])


@phrase(r"at which point it reappears in an unoccupied space .+$")
def _and_comes_back(draft: Draft, found: Found) -> None:
    draft.amend()


@phrase(r"has total cover against attacks and other effects outside ME")
def _out_of_reach(draft: Draft, found: Found) -> None:
    draft.amend(
        changes=[change("action", "none", "attacker not source or self")], cannot=["reach past source"]
    )


@phrase(r"isn't grappled but")
def _no_longer_held(draft: Draft, found: Found) -> None:
    draft.amend(name="swallowed")


@phrase(
    r"^if ME takes (?P<enough>\d{1,3}) damage or more on a single turn from (?:T|a creature inside it) ME "
    r"must succeed "
    r"on a <dc> con save at the end of that turn or regurgitate (?:T|all swallowed creatures) (?:each of "
    r")?which falls? .+$"
)
def _regurgitates(draft: Draft, found: Found) -> None:
    """The counter holds one more than the turn's damage, since a count of 0 would end the effect."""
    tally = draft.trigger("dealt damage", {"count": "dealt"}, **{"if": "target source"})
    save = {"save": "con", "dc": int(found["dc"]), "to": "source", "fail": [{"ends": ["these"]}]}
    retch = draft.trigger("turn end", save | {"if": f"count > {found['enough']}"}, {"count": "1-count"})
    draft.amend(name="swallowed", count=1, actions=[tally, retch | {"name": "regurgitation"}])


@phrase(
    r"it can't use (?P<name><words>) while it has a swallowed target$",
    r"^while swallowing T ME can't use (?P<name><words>)(?= and |$)",
)
def _with_its_mouth_full(draft: Draft, found: Found) -> None:
    draft.amend(name="swallowed")
    if found["name"] not in draft.attacks:
        raise Unread
    draft.bars.append((found["name"], "self not swallowing"))


@phrase(r"^at the end of ME's next turn T takes (?P<damage><damage>)$")
def _digests_once(draft: Draft, found: Found) -> None:
    """The counter passes over the end of the turn in which it swallowed."""
    bite = {"damage": damage_in(found["damage"]), "if": "count = 2"}
    draft.amend(name="swallowed", count=1, actions=[draft.trigger("source turn end", bite, {"count": 1})])


@phrase(r"^if that damage doesn't kill it ME disgorges it causing it to exit prone$")
def _and_disgorges(draft: Draft, found: Found) -> None:
    parts = draft.amend(name="swallowed")["actions"][-1]["do"]
    if parts[0].get("if") != "count = 2":
        raise Unread
    parts.insert(1, THIS | {"if": "count = 2"})


# Creatures that cling.


@phrase(r"ME attaches to (?:T|it)(?!'s)")
def _attaches(draft: Draft, found: Found) -> None:
    draft.is_open = False
    draft.lasting(name="attached")


@phrase(r"^while attached ME (?:doesn't attack|can't make <word> attacks)")
def _only_clings(draft: Draft, found: Found) -> None:
    draft.amend(name="attached")
    draft.fields["if"], draft.is_open = "self not grappling", True


@phrase(r"^instead at the start of each of ME's turns T loses (?P<amount><amount>) hp due to blood loss")
def _drinks(draft: Draft, found: Found) -> None:
    draft.amend(actions=[draft.trigger("source turn start", {"lose": found["amount"]})])


@phrase(r"^it does so after it drains (?P<full>\d{1,2}) hp of blood from T or T dies")
def _until_it_is_full(draft: Draft, found: Found) -> None:
    if not (drinking := draft.amend(name="attached", count=int(found["full"])).get("actions")):
        raise Unread
    drinking[0]["do"][0]["then"] = [{"count": "-dealt"}]


@phrase(
    r"^a creature including T can use its action to detach ME$",
    r"^T or a creature within 5 feet of it can detach ME as an action$",
)
def _pulled_off(draft: Draft, found: Found) -> None:
    draft.amend(name="attached", wake=True, actions=[ended_by_an_action("detach")])


@phrase(
    r"(?:(?:it|ME) attaches (?:by engulfing|to) T's head and T|it covers T which) is (?:also )?blinded and "
    r"(?:unable to breathe|is suffocating) while ME is attached(?: in this way)?$"
)
def _covers_the_head(draft: Draft, found: Found) -> None:
    draft.suppose("target my attached", "target not my blinded")
    draft.add(apply={"conditions": ["blinded"], "inner": True})


@phrase(r"^while grappling T ME can't take this action")
def _only_holds(draft: Draft, found: Found) -> None:
    require(draft.fields, "self not grappling")


@phrase(r"ME halves the damage it takes \(round down\) and T takes the same amount of damage$")
def _shares_its_wounds(draft: Draft, found: Found) -> None:
    if not any(hold in str(draft.effect) for hold in ("attached", "grappled")):
        raise Unread
    halves = {"outcome": "half"}, {"to": "held", "damage": "{dealt/2}"}
    draft.always_answer(draft.trigger("would be damaged", *halves, **{"if": "self grappling"}))


@phrase(r"^if ME has a creature grappled ME flies (?:(?!damage).)+ and drops T$")
def _drops_its_prey(draft: Draft, found: Found) -> None:
    require(draft.fields, "self grappling")
    draft.fields |= {"targets": 0, "hint": "Any fall is for the GM."}
    draft.parts.append({"ends": ["grappled"], "to": "held"})


@phrase(
    r"^instead of dealing damage ME can grapple T \(escape <dc>\)",
    r"ME can give it the grappled condition \(escape <dc>\) instead of dealing damage",
)
def _grapples_instead(draft: Draft, found: Found) -> None:
    if not (draft.attack and draft.damage and "if" not in draft.damage):
        raise Unread
    draft.fields["choices"], draft.damage["if"] = ["damage", "grapple"], "not chose grapple"
    if len(draft.tests) == 1 and draft.here is not None:  # one who is too big to hold takes the damage
        draft.here.append(draft.damage | {"if": f"chose grapple, {opposite(draft.tests[0])}"})
    draft.suppose("chose grapple")
    draft.lasting(conditions=["grappled"], escape=int(found["dc"]))
