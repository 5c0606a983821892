"""Sound laws as linguists write them, such as `t > ð / V_V`, and what they do to a word."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from seq2seq.data.examples import Word
from seq2seq.data.phonetics import classes
from seq2seq.model.laws.words import WordPair

NOTHING, EDGE = "∅", "#"
EXAMPLES = 3  # words shown for a rule, and for its exceptions
_KINDS = {"vowel": "V", "consonant": "C"}
_MANNERS = ("nasal", "rhotic", "lateral", "glide", "plosive", "affricate", "fricative")
_CLASSES = (  # of each row, a segment goes by the first that it is in
    ("low", "front", "back", *_MANNERS),
    ("high", "mid", "voiced", "voiceless"),
    ("rounded", "labial", "alveolar", "postalveolar", "palatal", "dorsal", "guttural"),
)
ITSELF, KIND, VIEWS = 0, 1, 2 + len(_CLASSES)


@cache
def names(segment: str) -> tuple[str, ...]:
    """What each view calls a segment, or "" if nothing. The empty segment is the word's edge."""
    if not segment:
        return ("", EDGE, *[""] * len(_CLASSES))
    is_sign = segment in ("V", "C", EDGE, NOTHING) or any(sign in segment for sign in '_/>["')
    kind = next((_KINDS[name] for name in _KINDS if name in classes(segment)), "")
    others = (next((f"[{n}]" for n in row if n in classes(segment)), "") for row in _CLASSES)
    return (f'"{segment}"' if is_sign else segment, kind, *others)


class Law(NamedTuple):
    """`source` becomes `target` between `before` and `after`. An insertion's source is ""."""

    source: str
    target: Word
    before: tuple[str, ...]
    after: tuple[str, ...]
    examples: list[WordPair]  # a pair for each occurrence
    exceptions: list[WordPair]
    is_sporadic: bool = False

    def fits(self, left: Word, right: Word) -> bool:
        """Whether the condition holds between these two parts of a word."""
        before = zip(self.before[::-1], (*left[::-1], ""), strict=False)
        after = zip(self.after, (*right, ""), strict=False)
        return all(name in names(segment) for name, segment in (*before, *after))

    def __str__(self) -> str:
        target = " ".join(names(segment)[ITSELF] for segment in self.target)
        change = f"{names(self.source)[ITSELF] or NOTHING} > {target or NOTHING}"
        where = f"{' '.join(self.before)}_{' '.join(self.after)}"
        return change if where == "_" else f"{change} / {where}"

    def condition(self) -> str:
        if self.is_sporadic:
            return "sometimes"
        if self.before == self.after == ("V",):
            return "between vowels"
        sides = _side(self.before, "after", "start"), _side(self.after, "before", "end")
        return ", ".join(filter(None, sides))


def _side(neighbours: tuple[str, ...], relation: str, edge: str) -> str:
    sounds = " + ".join(_in_words(name) for name in neighbours if name != EDGE)
    if EDGE not in neighbours:
        return sounds and f"{relation} {sounds}"
    return (
        f"{relation} {'initial' if edge == 'start' else 'final'} {sounds}"
        if sounds
        else f"at the {edge}"
    )


def _in_words(name: str) -> str:
    if not name.startswith("["):
        return {"V": "vowel", "C": "consonant"}.get(name, name)
    name = name.strip("[]")
    if name in ("front", "back", "high", "mid", "low", "rounded"):
        return f"{name} vowel"
    return f"{name} consonant" if name.startswith("voice") else name


class Laws:
    """The rules of one language pair. The first that fits a segment of the source word decides."""

    def __init__(self, laws: Sequence[Law], segments: Sequence[str]) -> None:
        """`segments` are those of the source language."""
        self.members: dict[str, list[str]] = {}  # of each class
        for itself, *others in map(names, segments):
            for name in filter(None, others):
                self.members.setdefault(name, []).append(itself)
        self.by_source: dict[str, list[Law]] = {}
        for law in laws:
            self.by_source.setdefault(law.source, []).append(law)

    def apply(self, word: Word) -> Word:
        """What the rules make of a word. A segment that none fits stays as it is."""
        parts = [(word[:place], each, word[place + 1 :]) for place, each in enumerate(word)]
        result: list[str] = []
        for left, source, right in [((), "", word), *parts, (word, "", ())]:
            laws = self.by_source.get(source, ())
            unchanged = [source] if source else []
            result += next((law.target for law in laws if law.fits(left, right)), unchanged)
        return tuple(result)

    def rows(
        self, source: Callable[[Word], str] = " ".join, target: Callable[[Word], str] = " ".join
    ) -> Iterator[dict[str, Any]]:
        """The rows of correspondences.tsv, in order. `source` and `target` spell the examples."""

        def shown(pairs: list[WordPair]) -> str:
            first = list(dict.fromkeys(pairs[: 4 * EXAMPLES]))[:EXAMPLES]
            return "; ".join(f"{source(one)} → {target(other)}" for one, other in first)

        for laws in self.by_source.values():
            otherwise = "elsewhere" if laws[0].condition() else "everywhere"
            for law in laws:
                yield {
                    "source": law.source or NOTHING,
                    "target": " ".join(law.target) or NOTHING,
                    "condition": law.condition() or otherwise,
                    "rule": str(law),
                    "count": len(law.examples),
                    "out_of": len(law.examples) + len(law.exceptions),
                    "examples": shown(law.examples),
                    "exceptions": shown(law.exceptions),
                    "classes": "; ".join(
                        f"{name} = {' '.join(self.members[name])}"
                        for name in dict.fromkeys(law.before + law.after)
                        if name in self.members
                    ),
                }
