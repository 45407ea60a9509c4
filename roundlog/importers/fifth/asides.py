"""Sentences that ask nothing of the referee. They stay on the sheet, and no warning names them.

With no map, these are about movement, light, the senses, objects, or times longer than a fight.
"""

from roundlog.importers.fifth.sentences import Sentence, pattern

# A sentence with none of these words is only description.
_MECHANICS = (
    r"(?<![\w'])(?:damage|hp|saves?|dc|attacks?|hits?|miss(?:es)?|(?:dis)?advantage|ac|armor "
    r"class|rolls?|\d*d\d+"
    r"|<condition>|reactions?|spells?|cantrips?|casts?|dies?|dead|killed|destroyed|slain|immun\w+|resist\w*"
    r"|vulnerab\w+|bonus(?! action)|penalty|initiative|cover|obscured|darkness|concentrat\w+|curses?|cursed"
    r"|summons?|calls?|conjures?|creates?|animates?|splits?|rises?|control|obeys?|swallow\w*|engulf\w*|grappl\w+"
    r"|attach\w*|polymorphs?|shape-shifts?|transforms?|statistics|stat "
    r"block|berserk|heals?|regains?|surprised"
    r"|uses?|using|makes?|takes?|turns?|actions?|ethereal|teleports?|banish\w*|unaffected|affected|ends?|lasts?|score|targeted"
    r"|burn\w*|ignites?|(?:on|catch(?:es)?) fire|succeeds?|fails|loses?|gains?|checks?|bloodied|allies"
    r"|can't be|speed (?:is (?:halved|doubled|reduced|0)|becomes|drops|decreases)|following"
    r" effect|each creature|caused by web\w*)"
)
_PROVISO = r"^(?:if|while|when|unless)|\b(?:only|must)|^ME has (?!an? )<count>"
_ASIDES = (
    # Movement.
    r"(?:as a bonus action |while underwater |if within <feet> of a large or bigger tree )?(?:ME|it) "
    r"(?:can )?(?:then )?"
    r"(?:moves?|fly|flies|swims?|jumps?|teleports?|burrows?|climbs?)"
    r"(?:(?! and (?:it|each|makes?|ME|drops) |damage|attacks? (?:against|with|roll)|save|<condition>).)*",
    r"it is visible on the material plane .*|ME is visible on the material plane .*",
    r"ME can see <feet> into the ethereal plane.*",
    r"ME (?:doesn't provoke|needn't spend|ignores movement(?! restrictions caused by web)|can move across"
    r"|can enter (?:a hostile|a|an) \w+'s space).*",
    r"it takes <damage> if it ends its turn inside an object",
    r"once on its turn ME can use <feet> of its movement to step .*|ME's jump distance .*",
    r"ME pulls (?:each|one) creature .* up to <feet> straight toward it(?:self)?",
    r"(?:when|if) ME moves T moves with it(?: costing it no extra movement)?",
    r"ME takes up its entire space|ME spends <feet> of movement to jump .*",
    r"the ground in .* is difficult terrain|on its turn ME can detach itself .* 5 feet of movement",
    r"(?:ME's speed also|its speed) becomes 0 it can't benefit from any bonus .* and it moves with T",
    r"ME can move the <word> up to <feet> (?:(?!damage|save).)*",
    r"trigger: another creature ME can see ends its move .*",
    r"response: ME uses teleport but its destination .*",
    r"if ME lacks the room to become <size> it attains the maximum size possible .*",
    r"while ablaze ME sheds bright light .*|while in bat form ME can't speak",
    r"ME transforms into a whirlwind of <word> moves up to <feet> and reverts to its normal form",
    r"while in whirlwind form ME is immune to all damage and it can't be .*",  # for the length of that move
    # The senses, and checks that are made outside a fight's rolls.
    r"ME makes a wis \(perception\) check|ME can't use its blindsight while deafened and unable to smell",
    r"(?:ME is immune to (?:scrying and to )?any effect that would sense|no magic can observe ME|ME's "
    r"thoughts) .*",
    r"wis \(insight\) checks made to .*",
    r"a creature that hears the sounds can tell .*|this trait otherwise works like the detect magic spell .*",
    r"even when ME is in plain sight .*|when one of ME's heads is asleep .*",
    r"ME reads the surface thoughts .*|while T is in range ME can continue reading .*|while reading T's "
    r"mind .*",
    r"ME touches a creature and knows .*|if T fails a dc \d+ cha save ME also knows T's alignment",
    r"celestials fiends and undead automatically fail the save",
    r"ME covers itself and anything it is wearing or carrying with a magical illusion .*",
    r"the (?:illusion|effect) ends if ME takes a bonus action to end it or if it dies",
    r"otherwise a creature must take an action to visually inspect .*|for example ME could appear .*",
    r"while invisible it leaves no physical evidence .*",
    r"as a bonus action ME can set itself ablaze .*|ME can alter the radius as a bonus action",
    r"in addition ME and T can communicate telepathically .*",
    r"if a creature (?:ME can see )?communicates telepathically with ME ME learns .*",
    r"ME (?:ignores the range restriction on its telepathy|can (?:command|control) .* telepathy).*",
    r"the <word> spreads around corners and its area is lightly obscured|ME continues to shriek .*",
    r"after releasing the ink ME can use the dash action as a bonus action",
    r"ME has (?:the following|these) <word>:",
    # What a charm feels like, which its condition plays.
    r"T regards ME as a trusted friend to be heeded and protected",
    r"although T isn't under ME's control it takes ME's requests or actions in the most favorable way it can"
    r"(?: and it is a willing target for ME's <word> attack)?",
    r"a hearer can discern the sounds .*|without ME's permission no spell can observe .*",
    r"ME has proficiency in one skill of the dm's choice .*|while T has any exhaustion levels it appears .*",
    r"failure or success: ME gains T's memories .*|response: ME emits a shriek .*",
    r"ME sets itself ablaze or extinguishes its flames|if ME has a climb speed ME can climb .*",
    r"hit or miss: the <word> returns to ME's hand .*",
    # Objects.
    r"ME deals double damage to objects and structures|ME can eat through .*",
    r"(?:if T is a )?flammable objects? (?:that|in) (?:(?!damage).)*|the explosion ignites flammable "
    r"objects .*",
    r"any(?:thing| equipment) (?:it|ME)(?:'s| is)? (?:wear|carr)\w+ .*",
    r"(?:failure or success: )?being underwater doesn't grant resistance (?:against|to) this (?:<kind> "
    r")?damage",
    r"ME conjures an? <words> (?:to bind a creature|at a point it can see within <feet>)",
    r"if any of the darkness overlaps with an area of light .* the spell creating the light is dispelled",
    r"darkvision can't penetrate this <word> and no (?:natural )?light can illuminate it",
    # What comes after the fight.
    r"when the spell ends T is unaware it was charmed by ME",
    r"the spell's duration is \d+ hours|subsequent failures: T's hp maximum decreases by <amount>",
    r"(?:it reverts to its true form if it dies|if ME dies it reverts to its true form.*)",
    r"if ME dies its body disintegrates (?:(?!damage|save).)*",
    r"(?:failure or success: )?(?:if (?:it|ME) dies|if destroyed|a <word> that dies|a destroyed "
    r"<word>)(?:(?!damage).)* "
    r"(?:new body|returns to life|comes back to life|revives) (?:(?!damage|round|turn).)*",
    r"if it has a phylactery a destroyed <word> gains a new body in .*",
    r"crafting an? <words> takes \d+ days.*",
    r"if destroyed ME reforms in \S+ days .*|when ME finishes a long rest it can shape-shift .*",
    r"only a wish spell can prevent this trait from functioning|the new body appears .*",
    r"(?:an? |if an? )(?:non-evil )?humanoid (?:is )?(?:slain|dies|reduced) .* (?:hours later|following "
    r"night|following sunset).*",
    r"ME can have no more than \w+ zombies under its control .*",
    r"every 24 hours that elapse .*|(?:if|T dies if) (?:the (?:disease|curse) reduces|T's hp maximum drops"
    r" to 0 as).*",
    r"(?:this|the) reduction (?:to T's hp maximum )?lasts until .*|the disease is cured on a success",
    r"the (?:curse|poison|petrification) lasts until (?:it is |T is )?(?:removed|lifted|freed) by .*",
    r"the magical curse takes effect whenever T takes a short or long rest .*",
    r"if the save fails by 5 or more T also ages .*|the aging effect can be reversed .*",
    r"no more than once every 24 hours T can also repeat the save .*",
    r"if T is killed by this damage it is absorbed into ME|its body is then absorbed .*",
)
# A roll that is made after the fight, and the sentences that go on to say what comes of it.
_LATER_ROLLS = {
    r"if ME isn't destroyed within 24 hours roll <amount>": r"on an? \d+|otherwise",
    r"whenever T finishes a long rest it is subjected to the following effect": (
        r"<ability> save: <dc>$|(?:failure|success):(?= )"
    ),
}


def within_the_fight(sentences: list[Sentence]) -> list[Sentence]:
    """Without any roll that is made after it."""
    kept, outcomes = [], ""
    for each in sentences:
        if not (outcomes and pattern(outcomes).match(each.plain)):
            outcomes = next(
                (of for roll, of in _LATER_ROLLS.items() if pattern(roll).fullmatch(each.plain)), ""
            )
            kept += [] if outcomes else [each]
    return kept


def is_an_aside(plain: str) -> bool:
    """Whether it is known to change nothing."""
    return bool(pattern("|".join(_ASIDES)).fullmatch(plain))


def is_routine(plain: str) -> bool:
    """Whether an action that begins so only moves its user, or has it look about."""
    moves = r"(?:while underwater )?ME (?:can )?(?:moves?|fly|flies|swims?|jumps?|burrows?|climbs?)"
    return bool(pattern(rf"{moves}|ME makes a wis \(perception\) check").match(plain))


def is_a_proviso(plain: str) -> bool:
    """Whether it may limit what is played, though it names no rule."""
    return not is_an_aside(plain) and bool(pattern(_PROVISO).search(plain))


def is_description(plain: str) -> bool:
    """Whether it names no rule, and says nothing of a target."""
    return not pattern(rf"{_MECHANICS}|\bT(?:'s)?").search(plain)
