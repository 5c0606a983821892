"""Word vectors from counts: words that stand among the same words get like vectors."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import norm, svds

from seq2seq.config.keys import Plain
from seq2seq.data.examples import Word

TOKEN = re.compile(r"&\w+;|\w+(?:-\w+)*|\S")  # an escape, a word, or a punctuation mark
MIN_COUNT, MAX_WORDS, SIZE = 5, 20_000, 100
OFFSETS = (-3, -2, -1, 1, 2, 3)


def context_vectors(sentences: Iterable[Word]) -> Plain:
    """The `counts` of the commonest words, in lower case, and a row of `vectors` for each."""
    texts = [TOKEN.findall(" ".join(sentence).lower()) for sentence in sentences]
    commonest = Counter(word for text in texts for word in text).most_common(MAX_WORDS)
    counts = {word: count for word, count in commonest if count >= MIN_COUNT}
    if len(counts) < 2:
        return {"counts": {}, "vectors": np.zeros((0, 1), np.float16)}
    numbers = {word: number for number, word in enumerate(counts)}
    rare, edge = len(counts), len(counts) + 1
    ids = np.concatenate(
        [[numbers.get(word, rare) for word in text] + [edge] * max(OFFSETS) for text in texts]
    )
    ones, shape = np.ones(len(ids)), (edge + 1, edge + 1)
    beside = [sparse.csr_array((ones, (ids, np.roll(ids, it))), shape) for it in OFFSETS]
    table = sparse.hstack(beside, "csr")[:rare]
    table = (table * table.sum(0).clip(1) ** -0.75).sqrt()  # a common neighbour says less
    table = table / norm(table, axis=1)[:, None]
    left, values, _ = svds(table, min(SIZE, rare - 1), random_state=0)
    return {"counts": counts, "vectors": (left * values**0.5).astype(np.float16)}
