"""Cosine similarity and nearest neighbours, in a checkpoint's embeddings or a file of vectors."""

import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from seq2seq.errors import InputError
from seq2seq.readers.vectors import read_vectors

WORD_START = "▁"  # SentencePiece's mark on a word's first subword
MIN_COUNT = 5  # times that training must have seen a subword as a whole word, to be a neighbour


@dataclass(frozen=True, eq=False, repr=False)
class Embeddings:
    """Words or segments, each with a row of `matrix`."""

    words: list[str]
    matrix: np.ndarray
    compose: Callable[[str], np.ndarray] | None = None  # the vector of a word without a row

    @classmethod
    def load(cls, path: str | Path, side: str = "source") -> "Embeddings":
        """From the source or target side of a checkpoint, or a GloVe or word2vec text file."""
        if side not in ("source", "target"):
            raise InputError(f"side must be source or target, not {side!r}.")
        path = Path(path).expanduser()
        if path.suffix != ".ckpt" and not zipfile.is_zipfile(path):
            return cls(*read_vectors(path))
        from seq2seq.decoding.loading import load
        from seq2seq.decoding.network import NetworkTranslator

        translator = load(path)
        if not isinstance(translator, NetworkTranslator):
            raise InputError(f"{path} holds sound laws, which have no embeddings.")
        words, matrix = translator.embeddings(side)
        if translator.vocabulary.subwords:
            counts = translator.inventory if side == "source" else translator.target_inventory
            is_counted = side == "source" or translator.trained_on is not None  # not in format 1
            rows = {
                symbol[1:]: row
                for row, symbol in enumerate(words)
                if symbol[0] == WORD_START
                and (not is_counted or counts.get(symbol[1:], 0) >= MIN_COUNT)
            }
            words, matrix = list(rows), matrix[list(rows.values())]
        return cls(words, matrix, partial(translator.vector, side=side))

    def vector(self, word: str) -> np.ndarray:
        word = _normalize(word)
        if word in self.words:
            return self.matrix[self.words.index(word)]
        if word and self.compose:
            return self.compose(word)
        from rapidfuzz import fuzz, process

        near = process.extract(word, self.words, scorer=fuzz.ratio, score_cutoff=60, limit=3)
        hint = f" Did you mean {' or '.join(match for match, _, _ in near)}?" if near else ""
        raise InputError(f"There is no vector for {word!r}.{hint}")

    def similarity(self, one: str, other: str) -> float:
        """The cosine of the angle between two words' vectors, from -1 to 1."""
        return float(_cosines(self.vector(one)[np.newaxis], self.vector(other))[0])

    def neighbours(self, word: str, count: int = 10) -> list[tuple[str, float]]:
        """The other words that are most similar, nearest first, each with its similarity."""
        if count < 1:
            raise InputError(f"count must be at least 1, not {count}.")
        cosines = _cosines(self.matrix, self.vector(word))
        nearest = np.argsort(-cosines, kind="stable")[: count + 1]
        others = [row for row in nearest if self.words[row] != _normalize(word)]
        return [(self.words[row], float(cosines[row])) for row in others[:count]]


def _normalize(word: str) -> str:
    return unicodedata.normalize("NFC", word.strip())


def _cosines(matrix: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """A vector of zeros has no direction, and is taken as similar to nothing."""
    lengths = np.linalg.norm(matrix, axis=1) * np.linalg.norm(vector)
    return np.clip(matrix @ vector / np.where(lengths > 0, lengths, 1), -1, 1)
