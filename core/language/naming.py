"""Finding where the names in a line end. They need no quotes, so the fight's own names decide."""

import re
from collections.abc import Iterator
from itertools import takewhile

from roundlog.core.language.lexicon import Lexicon, continued
from roundlog.core.language.names import closest, keyword, slug
from roundlog.core.language.tokens import Token, text_of

_MOST_WORDS = 8  # in the name of someone who is not there


def readings(
    tokens: list[Token], lexicon: Lexicon, *, spaces: bool
) -> Iterator[tuple[list[str], list[Token]]]:
    """Each way to read a list of names from the first words, likeliest first, and the words left over.

    Commas or `and` go between the names. With `spaces`, nothing need.
    """
    names: list[str] = []
    while True:
        before = names[-1] if names else ""
        lengths = _lengths(tokens, lexicon, before)
        for length in lengths:
            name = continued(text_of(tokens[:length]), before)
            if (rest := _next_name(tokens[length:], lexicon, name, spaces)) is not None:
                names.append(name)
                tokens = rest
                break
        else:
            for length in lengths:
                yield [*names, continued(text_of(tokens[:length]), before)], tokens[length:]
            return
        if not tokens:
            yield names, []
            return


def ending_in_an_amount(
    names: list[str], rest: list[Token], lexicon: Lexicon
) -> Iterator[tuple[list[str], list[Token]]]:
    """Where Tom 2 is the only Tom, `hurt Tom 2` can be read as two points to him."""
    stem, _, number = names[-1].rpartition(" ")
    if number.isdecimal() and len(only := lexicon.fitting(stem)) == 1 and only == lexicon.fitting(names[-1]):
        yield [*names[:-1], stem], [Token(None, number), *rest]


def more_of(name: str, rest: list[Token], lexicon: Lexicon) -> int:
    """How many of the next words go on with a fighter's name."""
    bare = list(takewhile(lambda token: not (token.key or token.in_quotes), rest[: lexicon.longest]))
    for count in range(len(bare), 0, -1):
        phrase, last = f"{name} {text_of(bare[:count])}", bare[count - 1].text
        fits = lexicon.exactly(phrase) or (last.isdecimal() and len(lexicon.fitting(name)) > 1)
        if fits and last[0].isalnum() and lexicon.fitting(phrase):
            return count
    return 0


def goes_on(name: str, rest: list[Token], lexicon: Lexicon) -> bool:
    """Whether the next word may be more of the name, cut short or mistyped."""
    if not rest or rest[0].in_quotes:
        return False
    start, word = f"{slug(name)}-", slug(rest[0].text)
    later = {id.removeprefix(start).split("-")[0] for id in lexicon.spellings if id.startswith(start)}
    if not word or (len(word) < 3 and len(rest) > 1):  # such as the `a` of `a coward`
        return False
    return any(each.startswith(word) for each in later) or bool(closest(word[:100], later, 0.65))


def overreaches(names: list[str], rest: list[Token], lexicon: Lexicon) -> bool:
    """Whether a name takes a word that only chances to start the rest of it: `Sir on fire`, of Sir Onslow."""
    stem, _, last = names[-1].rpartition(" ")
    if lexicon.is_whole(names[-1]) or len(lexicon.fitting(stem)) != 1 or (rest and looks_like_a_name(last)):
        return False
    return not any(each.startswith(f"{slug(names[-1])}-") for each in lexicon.spellings)


def looks_like_a_name(word: str) -> bool:
    return len(word) > 2 and word.istitle()


def first_fighter(tokens: list[Token], lexicon: Lexicon) -> str | None:
    """Whoever's whole name the words start with."""
    bare = list(takewhile(lambda token: not token.in_quotes, tokens[: lexicon.longest]))
    return next(filter(None, (lexicon.exactly(text_of(bare[:n])) for n in range(len(bare), 0, -1))), None)


def _next_name(rest: list[Token], lexicon: Lexicon, before: str, spaces: bool) -> list[Token] | None:
    """The words from the next name on, if the list goes on."""
    gap = list(takewhile(lambda token: not token.in_quotes and token.text.lower() in (",", "and", "&"), rest))
    rest = rest[len(gap) :]
    if gap and gap[0].text == ",":
        return rest
    if rest and (gap or spaces):
        first = continued(rest[0].text, before)
        if lexicon.is_whole(first) or lexicon.fitting(first) or (spaces and not lexicon.ids):
            return rest
    return None


def _lengths(tokens: list[Token], lexicon: Lexicon, before: str) -> list[int]:
    """How many words the first name may take: as a whole name, as the start of one, or else by its look."""
    if tokens[0].in_quotes:
        return [1]
    bare = list(takewhile(lambda token: not token.in_quotes, tokens[: max(lexicon.longest, _MOST_WORDS)]))
    phrases = {
        count: continued(text_of(bare[:count]), before)
        for count in range(min(len(bare), lexicon.longest), 0, -1)
        if count == 1 or (keyword(bare[count - 1].text) and bare[count - 1].text[0] not in "+-−")
    }
    whole = [count for count, phrase in phrases.items() if lexicon.is_whole(phrase)]
    plain = len(list(takewhile(lambda token: token.text != ",", bare))) or 1
    begun = [n for n, phrase in phrases.items() if n <= plain and n not in whole and lexicon.fitting(phrase)]
    if whole:
        return [*whole, *(count for count in begun if count > whole[0])]
    if begun:  # `Goblin 7` is to blame, where there are only three
        count = begun[0]
        copies = len(lexicon.fitting(phrases[count])) > 1 and count < plain and bare[count].text.isdecimal()
        return [count + 1] * copies + begun
    count = 1 + len(list(takewhile(lambda token: token.text[0].isupper(), bare[1:plain])))
    count += count < plain and bool(re.fullmatch(r"\d+(-\d+)?", bare[count].text))
    return [*range(count, 0, -1), *range(count + 1, plain + 1)]
