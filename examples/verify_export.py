"""Check the hash chains, the dice and the party's HP in a roundlog export, with nothing but Python.

    python verify_export.py campaign.jsonl [CHECKPOINT]

With a checkpoint that you kept, it also checks that each chain there is still the start of one here. The exit
status is 1 if it finds a fault. It does not know the rules: `roundlog verify` checks those. docs/trust.md
gives the derivations that it follows.
"""

import hmac
import json
import re
import sys
from collections import Counter
from hashlib import sha256
from itertools import count
from pathlib import Path

HEADERS = [{"type": "roundlog_export", "format": number} for number in (1, 2, 3)]


class Fault(Exception):
    pass


def require(holds, problem):
    if not holds:
        raise Fault(problem)


def hashed(text):
    return sha256(text.encode()).hexdigest()


def die(secret, mix, counter, sides):
    for attempt in count():
        digest = hmac.digest(secret, f"{mix}:{counter}:{attempt}".encode(), "sha256")
        number = int.from_bytes(digest[:8], "big")
        if number < 2**64 - 2**64 % sides:
            break
    return number % sides + 1


class Chain:
    def __init__(self, id, uid, campaign):
        require(bytes.fromhex(uid).hex() == uid, "that is not a uid")
        self.id, self.uid, self.campaign = id, uid, campaign
        self.length, self.hash = 0, "0" * 64
        self.marks = set()  # what a checkpoint could have said of it

    def link(self, line, id):
        """The entry in a line, if that line is the next link."""
        seq = self.length + 1
        require((id, line["seq"]) == (self.id, seq), f"entry {seq} is missing or out of place")
        link = hashed(f"{self.uid}:{seq}:{self.hash}:{hashed(line['body'])}")
        require(line["hash"] == link, f"entry {seq} does not match its hash")
        self.length, self.hash = seq, link
        self.marks.add((self.uid, str(seq), link))
        entry = json.loads(line["body"])
        require(entry["seq"] == seq, f"entry {seq} says that it is another")
        return entry

    def mark(self, name):
        name = "".join(letter if letter.isprintable() else "?" for letter in f"{self.campaign}/{name}")
        return f"{name} {self.uid} {self.length} {self.hash}"


class Fight(Chain):
    def __init__(self, line):
        super().__init__(line["id"], line["uid"], line["campaign"])
        self.hp = {0: {}}  # everyone's HP after each entry
        self.sent = {}  # from a character, with the campaign's uid and entry that sent them, to their HP
        self.mix = ""
        self.epochs, self.counters = {}, Counter()  # each by whether it is for the hidden dice
        self.waiting = {}  # from each commitment to its rolls, until its secret is revealed
        self.used = set()
        self.rolls = {}
        self.checked = self.by_hand = self.seeded = 0

    def add(self, line):
        entry = self.link(line, line["fight"])
        hp = self.hp[self.length] = dict(self.hp[entry.get("onto", self.length - 1)])
        for event in entry["events"]:
            match event["type"]:
                case "fighter_joined" | "hp_changed":
                    hp[event["fighter"]] = event["hp"]
                    if (origin := event.get("origin", {})).get("character"):
                        sending = event["fighter"], origin.get("uid"), origin["entry"]
                        self.sent.setdefault(sending, set()).add(event["hp"])  # a ruling has them join again
                case "undone" | "redone":
                    hp.clear()
                    hp.update(self.hp[event["to"]])
                case "fight_opened":
                    require(event["campaign"] == self.campaign, "this fight is of another campaign")
                case "epoch_opened":
                    self.commit(event)
                case "dice_cut":
                    require(False in self.epochs, "the dice are cut with no secret committed to")
                    self.mix = hashed(f"{self.mix}:{event['words']}")
                case "rolled":
                    self.roll(event)
                case "secret_revealed":
                    self.reveal(event)

    def commit(self, epoch):
        require(
            epoch["algorithm"] == "hmac-sha256/1", "these dice are of an algorithm that is not known here"
        )
        require(epoch["commitment"] not in self.used, "this dice secret was used before")
        self.used.add(epoch["commitment"])
        self.epochs[epoch.get("hidden", False)], self.waiting[epoch["commitment"]] = epoch, []

    def roll(self, roll):
        number, dice, faces = roll["roll"], roll["dice"], roll["faces"]
        essence = dice, faces, *map(roll.get, ("summed", "final", "natural", "source", "draw", "hidden"))
        if roll.get("carried"):
            require(self.rolls.get(number) == essence, f"r{number} is not carried over as it was rolled")
            return
        require(number == len(self.rolls) + 1, f"r{number} is not the next roll")
        faceless = ("summed" in roll or "final" in roll) and roll["source"] != "engine" and not faces
        thrown = [] if faceless else list(zip(dice, faces, strict=True))
        shows = all(1 <= face <= sides <= 10_000 for sides, face in thrown)
        require(shows, f"r{number} has a face that its die cannot show")
        self.rolls[number] = essence
        # Some faces may stand from the roll that it replaces, or be real dice that the engine went on from.
        kept, typed = roll.get("kept", []), roll.get("typed", [])
        if standing := Counter(thrown[place] for place in kept if place not in typed):
            fell = Counter(zip(*self.rolls[roll["replaces"]][:2], strict=False))
            require(standing <= fell, f"r{number} keeps a face that was never rolled")
        drawn = [die for place, die in enumerate(thrown) if place not in kept]
        self.by_hand += roll["source"] != "engine" or bool(typed)
        if roll["source"] != "engine" or not drawn:
            return
        roll = roll | {"dice": [sides for sides, _ in drawn], "faces": [face for _, face in drawn]}
        hidden = roll.get("hidden", False)
        require(epoch := self.epochs.get(hidden), f"r{number} is rolled with no secret committed to")
        require(roll.get("draw") == self.counters[hidden], f"r{number} is out of step with the dice counter")
        self.waiting[epoch["commitment"]].append((self.length, self.mix, roll))
        self.seeded += epoch.get("seeded", False)
        self.counters[hidden] += len(drawn)

    def reveal(self, event):
        secret = bytes.fromhex(event["secret"])
        commitment = sha256(secret).hexdigest()
        promised = commitment == event["commitment"] and commitment in self.waiting
        require(promised, "this secret is not the one committed to")
        for seq, mix, roll in self.waiting.pop(commitment):
            due = [die(secret, mix, roll["draw"] + n, sides) for n, sides in enumerate(roll["dice"])]
            require(roll["faces"] == due, f"r{roll['roll']}, in entry {seq}, should be {due}")
            self.checked += 1
        self.epochs = {kind: each for kind, each in self.epochs.items() if each["commitment"] != commitment}

    def __str__(self):
        sealed = sum(map(len, self.waiting.values()))
        return (
            f"{self.mark(self.id)}\n"
            f"  engine rolls: {self.checked} true to their secret, {sealed} with theirs not revealed,"
            f" {self.seeded} seeded; typed in or set by the GM: {self.by_hand}"
        )


class Campaign(Chain):
    """Follows each character's HP from fight to fight. What a rest gives back is for the rules to say."""

    def __init__(self, line, fights):
        super().__init__(line["name"], line["uid"], line["name"])
        self.fights = {fight.uid: fight for fight in fights}
        self.hp, self.before = {}, {}
        self.commitment = None  # to the secret of the next roll

    def add(self, line):
        entry = self.link(line, line["campaign"])
        self.before[self.length] = dict(self.hp)
        for event in entry["events"]:
            match event["type"]:
                case "enrolled" | "returned":
                    id, state, place = event["character"], event["state"], event.get("place")
                    there = self.fights[place["fight"]].hp[place["entry"]] if place else {id: state["max_hp"]}
                    due = there.get(id, self.hp.get(id))  # as they set out, if their joining was undone
                    require(state["hp"] == due, f"{id} has HP that nothing explains")
                    self.hp[id] = due
                case "set_out":
                    fight = self.fights[event["fight"]]
                    for id in event["characters"]:
                        came_with = fight.sent.pop((id, self.uid, self.length), None)
                        require(came_with == {self.hp[id]}, f"{id} enters with HP that nothing explains")
                case "tended":
                    self.hp |= {id: state["hp"] for id, state in event["states"].items()}
                case "settled" if "state" in event:
                    self.hp[event["character"]] = event["state"]["hp"]
                case "taken_back":
                    self.hp = dict(self.before[event["entry"]])
                case "undone" | "redone":
                    self.hp = dict(self.before[event["to"] + 1])
                case "epoch_opened":
                    self.commitment = event["commitment"]
                case "secret_revealed":
                    self.reveal(bytes.fromhex(event["secret"]), entry["events"])

    def reveal(self, secret, events):
        """Each entry that rolls has a secret of its own."""
        require(sha256(secret).hexdigest() == self.commitment, "this secret is not the one committed to")
        rolls = [roll for event in events for roll in event.get("rolls", [])]
        thrown = [each for roll in rolls for each in zip(roll["dice"], roll["faces"], strict=True)]
        true = all(face == die(secret, "", n, sides) for n, (sides, face) in enumerate(thrown))
        require(true, "these faces are not the ones that their secret gives")

    def __str__(self):
        return self.mark("(campaign)")


def check(lines):
    """The fights and campaigns of an export and what it left out, or a Fault that names the line."""
    fights, campaigns, header, end, number = [], [], None, None, 0
    try:
        for number, text in enumerate(lines, 1):  # noqa: B007  # a fault names it
            if not text.strip():
                continue
            line = json.loads(text)
            require(not end, "there is more after the last line")
            if not header:
                header = line
                require(line in HEADERS, "this is not an export of format 1, 2 or 3")
            elif line["type"] == "fight":
                fights.append(Fight(line))
            elif line["type"] == "entry":
                fights[-1].add(line)
            elif line["type"] == "campaign":
                campaigns.append(Campaign(line, fights))
            elif line["type"] == "campaign_entry":
                campaigns[-1].add(line)
            else:
                between = sum(campaign.length for campaign in campaigns)
                require(line.get("campaign_entries", 0) == between, "something is missing")
                held = "end", len(fights), sum(fight.length for fight in fights)
                require((line["type"], line["fights"], line["entries"]) == held, "something is missing")
                end = line
        require(end, "the file is cut short")
    except Fault as fault:
        raise Fault(f"line {number}: {fault}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Fault(f"line {number}: it cannot be read") from None
    return fights + campaigns, end.get("left_out", [])


def check_against(checkpoint, fights):
    marks = re.findall(r"([0-9a-f]{32})\s+(\d+)\s+([0-9a-f]{64})", checkpoint)
    require(marks, "the checkpoint: it names no fight")
    for mark in marks:
        found = any(mark in fight.marks for fight in fights)
        require(found, f"the checkpoint: fight {mark[0]} is gone, cut short or rewritten")


def main(arguments):
    if len(arguments) not in (1, 2):
        print(__doc__, file=sys.stderr)
        return 2
    try:
        with Path(arguments[0]).open("rb") as file:
            fights, left_out = check(file)
        for checkpoint in arguments[1:]:
            kept = Path(checkpoint).read_bytes()  # PowerShell saves UTF-16
            check_against(kept.decode(json.detect_encoding(kept), errors="replace"), fights)
    except OSError as error:
        print(error, file=sys.stderr)
        return 2
    except Fault as fault:
        print(f"FAULT at {fault!s:.200}".encode("ascii", "backslashreplace").decode())
        return 1
    for fight in fights:
        print(fight)
    if left_out:
        print("The log was damaged, and this export holds only what came before the damage.")
    print("No fault in the chain or the dice.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
