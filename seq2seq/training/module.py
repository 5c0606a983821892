"""The LightningModule: teacher forcing, the optimizer, and dev scores after each epoch."""

import math
from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean
from typing import Any

import torch
from pytorch_lightning import LightningModule
from torch import Tensor

from seq2seq.data.batches import Batch
from seq2seq.data.examples import Example, Word
from seq2seq.data.vocabulary import PAD
from seq2seq.decoding.translator import Translator
from seq2seq.evaluation.metrics import match
from seq2seq.training.optimizer import Muon, one_cycle


class Seq2Seq(LightningModule):
    def __init__(
        self, translator: Translator, dev: Sequence[Example], config: Mapping[str, Any]
    ) -> None:
        super().__init__()
        self.networks, self.translator = translator.networks, translator
        self.config = config
        self.dev = dev[:: math.ceil(len(dev) / config["batch"]["dev_size"])]
        self.members = len(self.networks) * translator.settings.members
        self.losses: list[Tensor] = []
        self.scores: dict[str, float] = {}  # of the epoch that ended last
        self.dev_predictions: list[Word] = []

    def configure_optimizers(self) -> torch.optim.Optimizer:
        settings = self.config["optimizer"]
        common = {"weight_decay": settings["weight_decay"], "betas": (0.9, 0.98), "fused": True}
        if settings["name"] == "adam":
            return torch.optim.AdamW(self.parameters(), **common)
        half = self.trainer.precision == "bf16-mixed"
        return Muon(self.networks, torch.bfloat16 if half else torch.float, **common)

    def on_train_epoch_start(self) -> None:
        # Lightning saves no random state. Seeding each epoch makes a resumed run exact.
        seed = f"dropout {self.config['seed']} {self.current_epoch} {self.global_rank}"
        torch.manual_seed(Random(seed).getrandbits(63))
        self.networks.train()
        self.losses.clear()

    def on_train_batch_start(self, batch: Batch, index: int) -> None:
        settings = self.config["optimizer"]
        epochs = self.current_epoch + (index + 0.5) / self.trainer.num_training_batches
        progress = epochs / self.config["trainer"]["max_epochs"]
        share = one_cycle(progress) if settings["schedule"] == "one_cycle" else 1
        for group in self.trainer.optimizers[0].param_groups:
            group["lr"] = settings["learning_rate"] * share

    def training_step(self, batch: Batch) -> Tensor:
        smoothing = self.config["optimizer"]["label_smoothing"]
        loss = self.translator.network.loss(batch, smoothing)
        if self.translator.mirror:
            loss = loss + self.translator.mirror.loss(batch.mirrored(), smoothing)
        symbols = (batch.targets != PAD).sum() * self.members
        self.losses.append(torch.stack([loss.detach(), symbols]))
        # Every symbol counts alike, in any batch. DDP averages the devices' shares of it.
        return loss * self.trainer.world_size / self.config["batch"]["tokens"]

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        limit = self.members**0.5  # a norm of 1 for each member
        torch.nn.utils.clip_grad_norm_(self.parameters(), limit, foreach=self.device.type != "mps")

    def score_epoch(self) -> None:
        """Every device scores the same dev examples, so all of them come to the same decisions."""
        loss, symbols = torch.stack(self.losses).sum(0).tolist()
        dev_loss, dev_token_accuracy = self.translator.teacher_forced(self.dev)
        greedy = self.translator.translate(self.dev, beam_width=1)
        self.dev_predictions = [candidates[0].word for candidates in greedy]
        distances = [
            match(word, example.targets).distance
            for word, example in zip(self.dev_predictions, self.dev, strict=True)
        ]
        self.scores = {
            "train_loss": loss / symbols,
            "dev_loss": dev_loss,
            "dev_edit_distance": fmean(distances),
            "dev_accuracy": distances.count(0) / len(distances),
            "dev_token_accuracy": dev_token_accuracy,
            "learning_rate": self.trainer.optimizers[0].param_groups[0]["lr"],
            "dropout": self.translator.network.dropout.rate,
        }
