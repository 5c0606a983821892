"""A trained model, as users hold it: the network with all that it needs to read and write words."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import nn

from seq2seq.data.batches import Batch, Item, collate, group
from seq2seq.data.examples import Alignment, Corpus, Example, Prediction, Word
from seq2seq.data.units import Splitter
from seq2seq.data.vocabulary import PAD, SPECIALS, UNKNOWN, Vocabulary
from seq2seq.decoding.checkpoint import damaged, pick_device, read_checkpoint, write_checkpoint
from seq2seq.decoding.ranking import fit_sharpness, rank
from seq2seq.decoding.search import Hypothesis, propose
from seq2seq.errors import InputError
from seq2seq.model.network import Network, combine
from seq2seq.model.settings import Settings

BATCH_TOKENS = 10_000  # symbols at a time, counting each member, source and hypothesis
Result = TypeVar("Result")


@dataclass(repr=False, eq=False)
class Translator:
    settings: Settings
    vocabulary: Vocabulary
    source_unit: str
    target_unit: str
    inventory: dict[str, int]  # how often each symbol stood in a training source
    slack: int  # a prediction has at most twice its source's length, plus this
    decoding: dict[str, Any]  # the default settings of `translate`
    sharpness: float = 1.0  # confidence is probability to this power

    def __post_init__(self) -> None:
        self.network = Network(self.settings, self.vocabulary)
        # The mirror reads and writes backwards, and so makes other mistakes. It reranks the beam.
        self.mirror = Network(self.settings, self.vocabulary) if self.settings.mirror else None
        self.networks = nn.ModuleList(filter(None, [self.network, self.mirror]))

    @classmethod
    def untrained(cls, corpus: Corpus, config: Mapping[str, Any]) -> "Translator":
        vocabulary = Vocabulary.learn(corpus.train, **config["vocabulary"])
        sources = [word for example in corpus.train for word in example.sources.values()]
        excess = max(
            len(vocabulary.units(target)) - 2 * min(map(len, example.sources.values()))
            for example in corpus.train
            for target in example.targets
        )
        return cls(
            Settings(**config["model"]),
            vocabulary,
            corpus.source_unit,
            corpus.target_unit,
            dict(Counter(symbol for word in sources for symbol in word)),
            max(excess, 2),
            dict(config["decoding"]),
        )

    @classmethod
    def load(cls, path: Path, device: str = "cpu") -> "Translator":
        content = read_checkpoint(path)
        try:
            parts = Settings(**content["model"]), Vocabulary(**content["vocabulary"])
            translator = cls(*parts, **content["translator"])
            translator.networks.load_state_dict(content["weights"])
        except (KeyError, TypeError, ValueError, RuntimeError) as error:
            raise damaged(path) from error
        translator.networks.to(pick_device(device))
        return translator

    def save(self, path: str | Path) -> None:
        own = ("source_unit", "target_unit", "inventory", "slack", "decoding", "sharpness")
        content = {
            "weights": {name: value.cpu() for name, value in self.networks.state_dict().items()},
            "model": asdict(self.settings),
            "vocabulary": asdict(self.vocabulary),
            "translator": {name: getattr(self, name) for name in own},
        }
        write_checkpoint(Path(path), content)

    @property
    def source_languages(self) -> list[str]:
        return self.vocabulary.source_languages

    @property
    def target_languages(self) -> list[str]:
        return self.vocabulary.target_languages

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(self.source_unit, self.inventory)

    def translate(
        self, examples: Sequence[Example], top_k: int = 1, **decoding: Any
    ) -> list[list[Prediction]]:
        """Each example's `top_k` candidates, best first. `decoding` overrides the defaults."""
        examples = [self._spelled(example) for example in examples]
        settings = self.decoding | decoding
        found = self._candidates(examples, **settings)
        # Where the beam holds too few, a wider one adds more, behind them: `top_k` changes no rank.
        short = [index for index, words in enumerate(found) if len(words) < top_k]
        wider: dict[str, Any] = settings | {"beam_width": 2 * top_k}
        added = self._candidates([examples[index] for index in short], **wider)
        totals = [sum(self._confidence(score) for score in words.values()) for words in found]
        for index, words in zip(short, added, strict=True):
            found[index] |= {
                word: score for word, score in words.items() if word not in found[index]
            }
        return [
            [
                Prediction(word, score, self._confidence(score) / max(total, 1))
                for word, score in list(words.items())[:top_k]
            ]
            for words, total in zip(found, totals, strict=True)
        ]

    def calibrate(self, examples: Sequence[Example]) -> None:
        """Fit the confidences to examples that training has not seen."""
        best = [candidates[0] for candidates in self.translate(examples)]
        correct = [one.word in each.targets for one, each in zip(best, examples, strict=True)]
        self.sharpness = fit_sharpness(best, correct)

    def align(self, examples: Sequence[Example]) -> list[Alignment] | None:
        """How the model reads each first target from its nearest source; None if it cannot say."""
        if self.settings.name != "aligned" or self.vocabulary.subwords:
            return None
        pairs = [_nearest_source(example) for example in examples]
        read = self._in_batches(
            [self._spelled(pair) for pair in pairs], 1, self.network.align, with_targets=True
        )
        return [
            Alignment(*next(iter(pair.sources.items())), pair.targets[0], positions, cognacy)
            for pair, (positions, cognacy) in zip(pairs, read, strict=True)
        ]

    @torch.inference_mode()
    def teacher_forced(self, examples: Sequence[Example]) -> tuple[float, float]:
        """Cross-entropy and accuracy per symbol of the first targets, given the gold prefix."""

        def score(batch: Batch) -> list[list[float]]:
            scores = combine(self.network(batch, batch.targets[:, None]).squeeze(2))
            counted = (batch.targets != PAD) & (batch.targets != UNKNOWN)
            losses = -scores.gather(-1, batch.targets[..., None])[..., 0] * counted
            right = (scores.argmax(-1) == batch.targets) & counted
            columns = [losses, counted, right, batch.targets != PAD]
            return torch.stack([each.sum(-1) for each in columns], -1).tolist()

        rows = self._in_batches(examples, 1, score, with_targets=True)
        loss, counted, right, total = np.sum(rows, 0).tolist()
        return loss / counted, right / total

    def embeddings(self, side: str = "source") -> tuple[list[str], np.ndarray]:
        """A side's symbols and their vectors, an ensemble's members side by side."""
        network = self.network
        table = (network.source_embedding if side == "source" else network.target_embedding)()
        matrix = table.detach().transpose(0, 1).flatten(1).cpu().numpy()
        seen = set(self.vocabulary.units(tuple(self.inventory)))
        rows = [
            row
            for row, symbol in enumerate(self.vocabulary.symbols[: len(matrix)])
            if row >= len(SPECIALS)
            and (symbol in seen if side == "source" else row < self.vocabulary.output_size)
        ]
        return [self.vocabulary.symbols[row] for row in rows], matrix[rows]

    def vector(self, text: str, side: str = "source") -> np.ndarray:
        """The vector of a symbol, or the mean over a word's subwords."""
        symbols, matrix = self.embeddings(side)
        spelled = text.lower() if self.source_unit == "tokens" else text
        units = self.vocabulary.units(self.splitter.known((spelled,)))
        if not set(units) <= set(symbols):
            raise InputError(f"The model's {side} side has no vector for {text!r}.")
        return matrix[[symbols.index(unit) for unit in units]].mean(0)

    def _confidence(self, log_probability: float) -> float:
        return math.exp(self.sharpness * log_probability)

    def _spelled(self, example: Example) -> Example:
        sources = {name: self.splitter.known(word) for name, word in example.sources.items()}
        return replace(example, sources=sources)

    @torch.inference_mode()
    def _candidates(
        self, examples: Sequence[Example], beam_width: int, rerank: bool, length_penalty: float
    ) -> list[dict[Word, float]]:
        """Each example's distinct words, best first, with their log probabilities."""

        def work(batch: Batch) -> list[list[Hypothesis]]:
            beams = propose(self.network, batch, beam_width, self.slack)
            return rank(beams, batch, self.mirror if rerank else None, length_penalty)

        found: list[dict[Word, float]] = [{} for _ in examples]
        beams = self._in_batches(examples, beam_width, work)
        for example, beam, words in zip(examples, beams, found, strict=True):
            for ids, score in beam:
                words.setdefault(self.vocabulary.decode(ids, example.sources.values()), score)
        return found

    def _in_batches(
        self,
        examples: Sequence[Example],
        width: int,
        work: Callable[[Batch], Sequence[Result]],
        with_targets: bool = False,
    ) -> list[Result]:
        """Apply `work` to batches of like length, and return its results in the examples' order."""
        self.networks.eval()
        items = [
            Item.encode(self.vocabulary, example, example.targets[0] if with_targets else ())
            for example in examples
        ]
        sources = max((len(item.sources) for item in items), default=1)
        tokens = BATCH_TOKENS // (self.settings.members * max(width, sources))
        results: dict[int, Result] = {}
        for indices in group([item.length for item in items], tokens):
            batch = collate([items[index] for index in indices]).to(self.network.device)
            results.update(zip(indices, work(batch), strict=True))
        return [results[index] for index in range(len(items))]


def _nearest_source(example: Example) -> Example:
    distance = partial(Levenshtein.normalized_distance, example.targets[0])
    language, word = min(example.sources.items(), key=lambda source: distance(source[1]))
    return replace(example, sources={language: word})
