"""Symbols to integers and back, learned from training examples alone."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from rapidfuzz.distance import Levenshtein

from seq2seq.data.closeness import closest_first
from seq2seq.data.examples import Example, Word, source_languages, source_words
from seq2seq.errors import InputError

PAD, EOS, UNKNOWN = 0, 1, 2
SPECIALS = ["<pad>", "<eos>", "<unk>"]


@dataclass
class Vocabulary:
    symbols: list[str]  # the specials, the symbols of targets, then those of sources only
    output_size: int  # the first so many symbols can be predicted
    source_languages: list[str]
    target_languages: list[str]
    subwords: bytes | None  # a SentencePiece model; without one, a word's symbols are the units
    closest: dict[str, list[str]] = field(default_factory=dict)  # each target's sources, in order
    most_sources: int | None = None  # that are read of one example

    @classmethod
    def learn(
        cls,
        examples: Sequence[Example],
        subwords: int,
        min_count: int,
        copy_sources: bool,
        most_sources: int | None,
    ) -> "Vocabulary":
        sources = source_words(examples)
        targets = [word for example in examples for word in example.targets]
        blank = cls(
            [], 0, [], [], learn_subwords(sources + targets, subwords) if subwords else None
        )
        outputs = SPECIALS + blank._frequent(targets, min_count)
        symbols = _appended(outputs, blank._frequent(sources, min_count))
        return cls(
            symbols,
            len(symbols) if copy_sources else len(outputs),
            source_languages(examples),
            sorted({example.language for example in examples}),
            blank.subwords,
            closest_first(examples),
            most_sources,
        )

    def extended(
        self, examples: Sequence[Example], min_count: int, most_sources: int | None
    ) -> "Vocabulary":
        """With the examples' new symbols and languages behind the others, so that no id changes."""
        words = source_words(examples) + [word for each in examples for word in each.targets]
        symbols = _appended(self.symbols, self._frequent(words, min_count))
        closest = {  # sources that the examples lack keep their order, behind the others
            target: list(dict.fromkeys(names + self.closest.get(target, [])))
            for target, names in closest_first(examples).items()
        }
        return Vocabulary(
            symbols,
            len(symbols),
            _appended(self.source_languages, source_languages(examples)),
            _appended(self.target_languages, (each.language for each in examples)),
            self.subwords,
            self.closest | closest,
            most_sources,
        )

    def sources_of(self, example: Example) -> list[tuple[int, Word]]:
        """The words that a network reads, the closest language first, each with its index."""
        names, words = self.source_languages, example.sources
        present = (i for i in self._orders[self.target_of(example)] if names[i] in words)
        return [(index, words[names[index]]) for index in islice(present, self.most_sources)]

    def target_of(self, example: Example) -> int:
        languages = self.target_languages
        return languages.index(example.language) if len(languages) > 1 else 0

    @cached_property
    def _orders(self) -> list[list[int]]:
        indices = {name: index for index, name in enumerate(self.source_languages)}
        ranked = (_appended(self.closest.get(it, []), indices) for it in self.target_languages)
        return [[indices[name] for name in names if name in indices] for names in ranked]

    def _frequent(self, words: list[Word], min_count: int) -> list[str]:
        counts = Counter(unit for word in words for unit in self.units(word))
        return sorted(unit for unit, count in counts.items() if count >= min_count)

    @cached_property
    def ids(self) -> dict[str, int]:
        return {symbol: index for index, symbol in enumerate(self.symbols) if index > UNKNOWN}

    @cached_property
    def _pieces(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=self.subwords)

    def units(self, word: Word) -> Sequence[str]:
        return self._pieces.encode(" ".join(word), out_type=str) if self.subwords else word

    def encode(self, word: Word) -> list[int]:
        """The word's ids, ending in EOS."""
        return [*(self.ids.get(unit, UNKNOWN) for unit in self.units(word)), EOS]

    def decode(self, ids: Sequence[int], sources: Iterable[Word]) -> Word:
        """The word that ids spell. UNKNOWN copies the nearest source's unknown units, in turn."""
        units = [self.symbols[index] for index in ids]
        if UNKNOWN in ids:
            donors = sorted(word for word in sources if UNKNOWN in self.encode(word))
            nearest = min(donors, key=lambda word: Levenshtein.distance(self.encode(word), ids))
            unknown = [unit for unit in self.units(nearest) if unit not in self.ids]
            places = [place for place, index in enumerate(ids) if index == UNKNOWN]
            for count, place in enumerate(places):
                units[place] = unknown[count % len(unknown)]
        return tuple("".join(units).replace("▁", " ").split() if self.subwords else units)


def _appended(known: list[str], more: Iterable[str]) -> list[str]:
    return known + sorted(set(more) - set(known))


def learn_subwords(sentences: list[Word], size: int) -> bytes:
    from sentencepiece import SentencePieceTrainer

    least = len({letter for sentence in sentences for word in sentence for letter in word}) + 4
    if size < least:
        raise InputError(
            f"vocabulary.subwords={size}: this text's characters need {least} or more."
        )
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=map(" ".join, sentences),
        model_writer=model,
        model_type="bpe",
        vocab_size=size,
        hard_vocab_limit=False,  # a small corpus gets fewer pieces
        character_coverage=1.0,
        normalization_rule_name="identity",  # output keeps the training file's spelling
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()
