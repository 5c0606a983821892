"""LingPy's LexStat on a list of two languages."""

import logging
import random

from expert_cognates import JudgedPairs
from lingpy import LexStat, log


def lexstat_judgements(judged: JudgedPairs) -> list[bool]:
    """Whether LexStat puts the words of each pair into one cognate set."""
    log.get_logger().setLevel(logging.ERROR)
    random.seed(0)
    numbers: dict[tuple, int] = {}
    for concept, pair in zip(judged.concepts, judged.pairs, strict=True):
        for language, word in zip("AB", pair, strict=True):
            numbers.setdefault((language, concept, word), len(numbers) + 1)
    rows = {
        number: [language, concept, "".join(word), list(word)]
        for (language, concept, word), number in numbers.items()
    }
    lexstat = LexStat({0: ["doculect", "concept", "ipa", "tokens"], **rows})
    lexstat.get_scorer(runs=1000)
    lexstat.cluster(method="lexstat", threshold=0.6, ref="set")
    return [
        lexstat[numbers["A", concept, source], "set"]
        == lexstat[numbers["B", concept, target], "set"]
        for concept, (source, target) in zip(judged.concepts, judged.pairs, strict=True)
    ]
