"""Cosine similarity and nearest neighbours, in a checkpoint's embeddings or a file of vectors."""

import sys
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from seq2seq.errors import InputError
from seq2seq.readers.vectors import read_vectors

if TYPE_CHECKING:
    from seq2seq.decoding.network import NetworkTranslator

WORD_START = "▁"  # SentencePiece's mark on a word's first subword
MIN_COUNT = 5  # times that training must have seen a subword as a whole word, to be a neighbour
OFTEN = 20  # the contexts of a rarer word say little about its meaning
MIN_NEIGHBOURS = 500  # a small corpus fills them up with rarer words
NETWORK_WEIGHT = 0.5  # of the network's vector of a word, beside that of its contexts


@dataclass(frozen=True, eq=False, repr=False)
class Embeddings:
    """Words or segments, each with a row of `matrix`."""

    words: list[str]
    matrix: np.ndarray
    compose: Callable[[str], np.ndarray] | None = None  # the vector of a word without a row
    counts: dict[str, int] | None = None  # in training sentences, of all but the rarest words

    @classmethod
    def load(cls, path: str | Path, side: str = "source", contexts: bool = True) -> "Embeddings":
        """From the source or target side of a checkpoint, or a GloVe or word2vec text file.

        Without `contexts`, a sentence model's vectors are its network's weights alone.
        """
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
        if contexts and translator.contexts.get(side, {}).get("counts"):
            return cls(*_with_contexts(translator, side))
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
        word = self._spelled(word)
        if self.counts is not None and self.counts.get(word, 0) < OFTEN:
            seen = f"only {self.counts[word]} times" if word in self.counts else "rarely or never"
            print(f"Training saw {word!r} {seen}: its vector says little.", file=sys.stderr)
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
        others = [row for row in nearest if self.words[row] != self._spelled(word)]
        return [(self.words[row], float(cosines[row])) for row in others[:count]]

    def _spelled(self, word: str) -> str:
        return unicodedata.normalize("NFC", word if self.counts is None else word.lower()).strip()


def _with_contexts(
    model: "NetworkTranslator", side: str
) -> tuple[list[str], np.ndarray, Callable[[str], np.ndarray], dict[str, int]]:
    """A word's context vector and the network's, side by side. The rarest lack the first."""
    counts, rows = (model.contexts[side][name] for name in ("counts", "vectors"))
    counted = dict(zip(counts, rows.astype(np.float32), strict=True))
    words = [word for word in counts if word[0].isalnum()]
    words = words[: max(MIN_NEIGHBOURS, sum(counts[word] >= OFTEN for word in words))]
    learned, centre = model.vectors(words, side), model.embeddings(side)[1].mean(0)

    def joined(word: str, weights: np.ndarray) -> np.ndarray:
        context = counted.get(word, np.zeros(rows.shape[1], np.float32))
        return np.concatenate([_unit(context), NETWORK_WEIGHT * _unit(weights - centre)])

    def compose(word: str) -> np.ndarray:
        return joined(word, model.vector(word, side))

    words = [word for word in words if word in learned]
    matrix = np.array([joined(word, learned[word]) for word in words], np.float32)
    return words, matrix.reshape(-1, rows.shape[1] + len(centre)), compose, counts


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)


def _cosines(matrix: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """A vector of zeros has no direction, and is taken as similar to nothing."""
    lengths = np.linalg.norm(matrix, axis=1) * np.linalg.norm(vector)
    return np.clip(matrix @ vector / np.where(lengths > 0, lengths, 1), -1, 1)
