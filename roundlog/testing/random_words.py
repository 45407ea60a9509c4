"""Random words from a GM who says anything at any time. Some cannot be done, and are refused."""

from collections.abc import Mapping
from random import Random
from typing import Any

from roundlog.core.kit.effects import roll_purposes
from roundlog.core.kit.options import offered
from roundlog.core.kit.scene import Scene
from roundlog.core.referee import offers
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import commands as cmd
from roundlog.library.typed_forms import Sent
from roundlog.projections.combat import Combat, Combatant
from roundlog.projections.sight import GM, Sight
from roundlog.projections.status import Lists
from roundlog.testing.answers import legal_values, spelled, written

_CROWD = 9  # nobody else joins a fight of this many


class RandomGm:
    def __init__(self, rules: AnyRules, fight: Mapping[str, Any], combat: Combat, luck: Random) -> None:
        self.scene = Scene(rules, combat)
        self.sheets: list[dict[str, Any]] = fight["fighters"]
        self.combat = combat
        self.luck = luck
        self.everyone = list(combat.fighters.values())

    def word(self, *, about_control: bool = True) -> Sent:
        """Without `about_control`, it never changes who answers or who rolls."""
        kinds = [self.harm, self.harm, self.mercy, self.circumstance, self.upheaval, self.edit, self.call]
        return self.luck.choice([*kinds, self.control] if about_control else kinds)(self.someone())

    def someone(self) -> Combatant:
        """Most often one whom an open prompt involves, since that is where a word can do harm."""
        named = [value for prompt in self.combat.prompts.values() for value in prompt.step.values()]
        involved = [fighter for fighter in self.everyone if fighter.id in named]
        return self.luck.choice(involved if involved and self.luck.random() < 0.6 else self.everyone)

    def group(self, who: Combatant) -> str:
        """Usually just them."""
        two = f"{who.id}, {self.luck.choice(self.everyone).id}"
        return self.luck.choice([who.id] * 4 + [two, written(who.side)])

    def harm(self, who: Combatant) -> Sent:
        luck, whom = self.luck, self.group(who)
        amounts = (1, max(who.hp, 1), max(who.hp, 0) + 2, f"2d6 from={luck.choice(self.everyone).id}")
        going = [f"{luck.choice(['remove', 'flee', 'surrender'])} {who.id}"] * 2
        return "gm: " + luck.choice(
            [*(f"hurt {whom} {amount}" for amount in amounts), *going, f"kill {who.id}"]
        )

    def mercy(self, who: Combatant) -> Sent:
        who = self.luck.choice([fighter for fighter in self.everyone if fighter.status != "up"] or [who])
        amount = self.luck.choice([self.luck.randint(1, 30), "2d4"])
        words = [
            f"heal {self.group(who)} {amount}",
            f"revive {who.id} hp={amount}",
            f"temp {who.id} {amount}",
        ]
        return "gm: " + self.luck.choice(words + [f"stabilise {who.id}"] * 2 * (who.status == "coma"))

    def circumstance(self, who: Combatant) -> Sent:
        luck, rules, whom = self.luck, self.scene.rules, self.group(who)
        purpose = luck.choice(roll_purposes(rules, self.scene.fighter(who.id)))
        steps = ["steps=1", "steps=-2"] if rules.ladder else []
        change = luck.choice(["plus=3", "plus=-9", "+1d4", *rules.modifier_tags, *steps])
        modifier = f"modifier {whom} {written(purpose)} {change}"
        lasting = luck.choice(["", "rounds=1", f"until={luck.choice(self.everyone).id}"])
        ticking = f"turns={luck.randint(1, 2)} {luck.choice(['hurt=2', 'hurt=1d4', 'heal=1d4', 'skip'])}"
        words = [modifier, f"{modifier} during=dazed", f"condition {whom} dazed {lasting}"]
        words.append(f"condition {whom} hexed {ticking}")
        cleared = [
            f"clear {fighter.id} {written(name)}"
            for fighter in self.everyone
            for name in [c.name for c in fighter.conditions] + [m.purpose for m in fighter.modifiers]
        ]
        return "gm: " + luck.choice(cleared if cleared and luck.random() < 0.5 else words)

    def upheaval(self, who: Combatant) -> Sent:
        side = self.luck.choice(
            [fighter.side for fighter in self.everyone if fighter.side != who.side] + ["mob"]
        )
        words: list[Sent] = [f"gm: side {who.id} {written(side)}", f"gm: order {self.group(who)}", "gm: end"]
        words.append(cmd.Rename(who.id, f"Alias {self.luck.randrange(100)}"))
        if len(self.everyone) < _CROWD:
            words += [f"gm: copy {who.id} hidden", cmd.Join(fighters=(self.luck.choice(self.sheets),))]
        return self.luck.choice(words)

    def edit(self, who: Combatant) -> Sent:
        """Another's sheet, or a field of it, so that the values are ones that the rule system knows."""
        model = self.luck.choice(self.everyone)
        values = model.sheet | {"hp": model.max_hp}
        key = self.luck.choice(list(values))
        return cmd.Edit(who.id, values if self.luck.random() < 0.5 else {key: values[key]})

    def call(self, who: Combatant) -> Sent:
        rules, fighter, luck = self.scene.rules, self.scene.fighter(who.id), self.luck
        lists: Lists = {}
        own = offers.describe(offered(rules.gm_words(fighter)), Sight(GM, self.combat), lists)
        if own and luck.random() < 0.6:
            offer = luck.choice(own)
            return f"gm: {written(offer.name)} {who.id} {spelled(legal_values(offer, lists, luck))}"
        dice = luck.choice([*rules.named_rolls(fighter), "2d6"])
        return f"gm: roll {who.id} {written(dice)}{luck.choice(['', '', ' secret'])}"

    def control(self, who: Combatant) -> Sent:
        luck, standing = self.luck, self.scene.rules.standing
        kept_back = [fighter for fighter in self.everyone if fighter.hidden or fighter.secret]
        return luck.choice(
            [
                f"gm: dice {who.id} {luck.choice(['table', 'totals']) if who.dice == 'engine' else 'engine'}",
                f"gm: {luck.choice(['allow', 'disallow'])} {who.id}",
                "gm: next",
                f"gm: auto {who.id}",
                f"gm: manual {who.id}",
                f"gm: reveal {luck.choice(kept_back or [who]).id}",
                f"{who.id}: always {written(luck.choice([*standing, 'ask']))}",
                'gm: note "it starts to rain"',
            ]
        )
