"""The one LightningDataModule. An epoch's batches depend on the seed and the epoch alone."""

import math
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
SHARE_PER_EXAMPLE, MOST_SHARE = 1 / 400, 0.9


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
        self.items = [
            Item.encode(vocabulary, example, target)
            for example in corpus.train
            for target in example.targets
        ]
        names = {example.language for example in corpus.wanted(corpus.train)}
        languages = {vocabulary.target_languages.index(name) for name in names}
        self.wanted = [item for item in self.items if item.language in languages]
        self.others = [item for item in self.items if item.language not in languages]

    def train_dataloader(self) -> DataLoader:
        assert self.trainer
        random = Random(f"{self.seed} {self.trainer.current_epoch}")
        items = self._draw(random)
        lengths = [item.length for item in items]
        tokens = min(self.batch.tokens, sum(lengths) // MIN_BATCHES)
        batches = group([length + random.random() for length in lengths], tokens)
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

    def _choose(self, random: Random) -> list[Item]:
        items, wanted = self.items, self.wanted
        size = min(self.batch.epoch_size or len(items), len(items))
        count = round(size * min(len(wanted) * SHARE_PER_EXAMPLE, MOST_SHARE))
        if count <= size * len(wanted) / len(items):
            return random.sample(items, size) if size < len(items) else items
        repeats, rest = divmod(count, len(wanted))
        others = random.sample(self.others, size - count)
        return wanted * repeats + random.sample(wanted, rest) + others

    def _draw(self, random: Random) -> list[Item]:
        items, augment = self._choose(random), self.augment
        items = items + recombine(items, round(augment.recombine * len(items)), random)
        items = [
            sample_sources(item, augment.max_sources, augment.drop_sources, random)
            for item in items
        ]
        return [
            hide_symbol(item, random) if random.random() < augment.unknown else item
            for item in items
        ]
