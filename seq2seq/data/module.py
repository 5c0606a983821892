"""The one LightningDataModule. An epoch's batches depend on the seed and the epoch alone."""

import math
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

import torch
from pytorch_lightning import LightningDataModule
from torch.utils.data import DataLoader

from seq2seq.config.schema import AugmentSettings, BatchSettings
from seq2seq.data.augment import hide_symbol, recombine, sample_sources
from seq2seq.data.batches import Item, collate, group
from seq2seq.data.examples import Corpus, Example
from seq2seq.data.vocabulary import Vocabulary

DEV_BATCH = 256  # examples
MIN_BATCHES = 10  # in an epoch: little data makes batches smaller, not steps fewer
MIN_DEV = 20  # examples; the loss of fewer is too noisy to stop training by
# The wanted languages' share of an epoch grows with their examples: a few need the others' help.
SHARE_PER_EXAMPLE, MOST_SHARE = 1 / 400, 0.7


class DevBatch:
    """Examples as they are: dev words are searched for and scored as test words are."""

    def __init__(self, examples: list[Example]) -> None:
        self.examples = examples


class DataModule(LightningDataModule):
    def __init__(
        self,
        corpus: Corpus,
        vocabulary: Vocabulary,
        batch: BatchSettings,
        augment: AugmentSettings,
        seed: int,
    ) -> None:
        super().__init__()
        self.seed, self.batch, self.augment = seed, batch, augment
        dev = wanted if len(wanted := corpus.wanted(corpus.dev)) >= MIN_DEV else corpus.dev
        self.dev = dev[:: math.ceil(len(dev) / batch.dev_size)]
        self.pairs = [(example, target) for example in corpus.train for target in example.targets]
        self.vocabulary, self.items = vocabulary, dict[int, Item]()
        names = {example.language for example in corpus.wanted(corpus.train)}
        self.wanted = [at for at, (each, _) in enumerate(self.pairs) if each.language in names]
        self.others = [at for at, (each, _) in enumerate(self.pairs) if each.language not in names]
        self.share = min(len(self.wanted) * SHARE_PER_EXAMPLE, MOST_SHARE)

    def train_dataloader(self) -> DataLoader:
        assert self.trainer
        random = Random(f"{self.seed} {self.trainer.current_epoch}")
        items = self._draw(random)
        tokens = min(self.batch.tokens, sum(item.length for item in items) // MIN_BATCHES)
        batches = group([item.length + _place(item, random) for item in items], tokens)
        random.shuffle(batches)
        # Several devices share each batch, so they take the same steps as one would.
        rank, devices = self.trainer.global_rank, self.trainer.world_size
        return DataLoader(
            items,  # type: ignore[arg-type]
            batch_sampler=[batch[rank::devices] or batch[:1] for batch in batches],
            collate_fn=partial(
                collate,
                source_padding=self.batch.source_padding,
                target_padding=self.batch.target_padding,
            ),
            generator=torch.Generator(),  # or it would draw on the one that dropout uses
        )

    def val_dataloader(self) -> DataLoader:
        examples: Any = self.dev
        return DataLoader(examples, DEV_BATCH, collate_fn=DevBatch, generator=torch.Generator())

    def _item(self, index: int) -> Item:
        """Encoded when first drawn: training never meets most examples of a very large table."""
        if index not in self.items:
            self.items[index] = Item.encode(self.vocabulary, *self.pairs[index])
        return self.items[index]

    def _choose(self, random: Random) -> Sequence[int]:
        items, wanted = range(len(self.pairs)), self.wanted
        size = min(self.batch.epoch_size or len(items), len(items))
        count = round(size * self.share)
        if count <= size * len(wanted) / len(items):
            return random.sample(items, size) if size < len(items) else items
        repeats, rest = divmod(count, len(wanted))
        others = random.sample(self.others, size - count)
        return wanted * repeats + random.sample(wanted, rest) + others

    def _draw(self, random: Random) -> list[Item]:
        items, augment = list(map(self._item, self._choose(random))), self.augment
        items = items + recombine(items, round(augment.recombine * len(items)), random)
        items = [
            sample_sources(item, augment.max_sources, augment.drop_sources, random)
            for item in items
        ]
        return [
            hide_symbol(item, random) if random.random() < augment.unknown else item
            for item in items
        ]


def _place(item: Item, random: Random) -> float:
    """From 0 to 1, among items of its length. Those with as many sources go together, in turn
    rising and falling, so that a batch has few missing ones to pad."""
    place = 1 - 1 / (len(item.sources) + random.random())
    return place if item.length % 2 else 0.999 - place * 0.999
