"""Word pairs with experts' cognate judgements, from three CLDF data sets."""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import pycldf
from measuring import read_lines, read_records

from seq2seq.data.examples import Word

MIN_CONCEPTS = 120
PAIRS_DRAWN = {"tuning": 40, "reporting": 10}  # from each group of language pairs

Lexicon = dict[str, dict[Word, set[str]]]  # a word's cognate sets, by concept and word


class JudgedPairs(NamedTuple):
    """All pairs of words with one meaning in two languages."""

    group: str
    name: str
    concepts: list[str]
    pairs: list[tuple[Word, Word]]
    cognate: list[bool]


def judged_pairs(folder: Path, half: str) -> Iterator[JudgedPairs]:
    """Language pairs for "tuning" or for "reporting". No language is in both halves."""
    for name in ("felekesemitic", "liusinitic", "iecor"):
        lexicons, branches = _read(folder / name)
        languages = sorted(each for each in lexicons if len(lexicons[each]) >= MIN_CONCEPTS)
        groups = defaultdict(list)
        for first, second in combinations(languages[half == "reporting" :: 2], 2):
            distance = ", one branch" if branches[first] == branches[second] else ", two branches"
            groups[name + distance * bool(branches[first])].append((first, second))
        for group, candidates in sorted(groups.items()):
            count = min(PAIRS_DRAWN[half], len(candidates))
            for first, second in random.Random(0).sample(candidates, count):
                yield _pair_up(group, f"{first} / {second}", lexicons[first], lexicons[second])


def northeuralex_pairs(data: Path, source: str, target: str) -> list[tuple[Word, Word]]:
    """All pairs of words with one meaning, but for the benchmarks' test concepts."""
    held_out = set(read_lines(data / "pairs" / "test-concepts.txt"))
    words = defaultdict(list)
    for row in read_records(data / "northeuralex" / "northeuralex-0.9-forms.tsv"):
        if row["Language_ID"] in (source, target) and row["Concept_ID"] not in held_out:
            words[row["Language_ID"], row["Concept_ID"]].append(tuple(row["IPA"].split()))
    concepts = dict.fromkeys(concept for _, concept in words)
    return [pair for each in concepts for pair in product(words[source, each], words[target, each])]


def _read(folder: Path) -> tuple[dict[str, Lexicon], dict[str, str]]:
    dataset = pycldf.Dataset.from_metadata(folder / "cldf-metadata.json")
    languages = {row["ID"]: row for row in dataset["LanguageTable"]}
    forms = {row["ID"]: row for row in dataset["FormTable"]}
    lexicons: dict[str, Lexicon] = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
    for judgement in dataset["CognateTable"]:
        form = forms[judgement["Form_ID"]]
        sounds = (segment.rpartition("/")[2] for segment in form["Segments"])
        if word := tuple(unicodedata.normalize("NFC", sound) for sound in sounds if sound):
            lexicon = lexicons[languages[form["Language_ID"]]["Name"]]
            lexicon[form["Parameter_ID"]][word].add(judgement["Cognateset_ID"])
    return lexicons, {row["Name"]: (row.get("Clade") or [""])[0] for row in languages.values()}


def _pair_up(group: str, name: str, sources: Lexicon, targets: Lexicon) -> JudgedPairs:
    judged = JudgedPairs(group, name, [], [], [])
    for concept in sorted(sources.keys() & targets.keys()):
        for source, source_sets in sources[concept].items():
            for target, target_sets in targets[concept].items():
                judged.concepts.append(concept)
                judged.pairs.append((source, target))
                judged.cognate.append(bool(source_sets & target_sets))
    return judged
