"""Variations on the training items, drawn anew for each epoch."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from rapidfuzz.distance import Levenshtein

from seq2seq.data.batches import Item
from seq2seq.data.vocabulary import UNKNOWN

SIMILAR = 0.55  # the normalised distance below which a pair's matching symbols can be trusted


def sample_sources(item: Item, most: int, drop: float, random: Random) -> Item:
    """Some of the sources, so that the model copes with whichever are missing.

    The nth closest is drawn 1/n as readily as the closest.
    """
    if len(item.sources) == 1:
        return item
    waits = [random.expovariate(1) * rank for rank, _ in enumerate(item.sources, 1)]
    drawn = [source for _, source in sorted(zip(waits, item.sources, strict=True))[:most]]
    return item._replace(sources=[each for each in drawn if random.random() >= drop] or drawn[:1])


def hide_symbol(item: Item, random: Random) -> Item:
    """A symbol of both sides made unknown, which teaches the model to copy what it never saw."""
    kept = [symbol for symbol in item.sources[0][1][:-1] if symbol in item.target]
    hidden = random.choice(kept) if kept else None

    def hide(word: list[int]) -> list[int]:
        return [UNKNOWN if symbol == hidden else symbol for symbol in word]

    sources = [(language, hide(word)) for language, word in item.sources]
    return Item(sources, item.language, hide(item.target))


def recombine(items: Sequence[Item], count: int, random: Random) -> list[Item]:
    """New pairs: the start of one and the end of another, joined at a sound that all four share."""
    if not count:
        return []
    joints = defaultdict(list)
    for item in items:
        language, source = random.choice(item.sources)
        if Levenshtein.normalized_distance(source, item.target) < SIMILAR:
            for block in Levenshtein.opcodes(source[:-1], item.target[:-1]).as_matching_blocks():
                for step in range(block.size):
                    joint = language, item.language, source[block.a + step]
                    joints[joint].append((source, item.target, block.a + step, block.b + step))
    starts = [(joint, cut) for joint, cuts in joints.items() for cut in cuts]
    made = []
    for joint, (source, target, i, j) in random.choices(starts, k=count) if starts else []:
        other_source, other_target, k, m = random.choice(joints[joint])
        joined = source[:i] + other_source[k:]
        made.append(Item([(joint[0], joined)], joint[1], target[:j] + other_target[m:]))
    return made
