"""The LightningModule: teacher forcing, dev scores, and the optimizer with its schedule."""

import math
from random import Random
from statistics import fmean
from typing import Any

import torch
from pytorch_lightning import LightningModule
from torch import Tensor

from seq2seq.config.schema import OptimizerSettings
from seq2seq.data.batches import Batch
from seq2seq.data.examples import Word
from seq2seq.data.module import DevBatch
from seq2seq.data.vocabulary import PAD
from seq2seq.decoding.network import NetworkTranslator
from seq2seq.errors import InputError
from seq2seq.evaluation.metrics import match
from seq2seq.training.optimizer import Muon, one_cycle


class Seq2Seq(LightningModule):
    def __init__(
        self, translator: NetworkTranslator, settings: OptimizerSettings, tokens: int, seed: int
    ) -> None:
        super().__init__()
        self.networks, self.translator = translator.networks, translator
        self.settings, self.tokens, self.seed = settings, tokens, seed
        self.members = len(self.networks) * translator.settings.members

    def training_step(self, batch: Batch) -> Tensor:
        smoothing = self.settings.label_smoothing
        loss = self.translator.network.loss(batch, smoothing)
        if self.translator.mirror:
            loss = loss + self.translator.mirror.loss(batch.mirrored(), smoothing)
        symbols = int((batch.targets != PAD).sum())
        mean = loss.detach() / (symbols * self.members)
        self.log("train_loss", mean, on_step=False, on_epoch=True, batch_size=symbols)
        # Every symbol counts alike, in any batch; DDP averages the devices' shares. By the root,
        # `gradient_clip_val` limits the gradient's norm for each member, whatever their number.
        return loss * self.trainer.world_size / (self.tokens * self.members**0.5)

    def validation_step(self, batch: DevBatch) -> dict[str, list[Word]]:
        """Every device scores the same examples, so all of them come to the same decisions."""
        examples = batch.examples
        with torch.autocast(self.device.type, enabled=False):
            loss, token_accuracy = self.translator.teacher_forced(examples)
            words = [best.word for [best] in self.translator.translate(examples, beam_width=1)]
        distances = [match(x, y.targets).distance for x, y in zip(words, examples, strict=True)]
        symbols = sum(len(example.targets[0]) + 1 for example in examples)
        self.log_dict({"dev_loss": loss, "dev_token_accuracy": token_accuracy}, batch_size=symbols)
        self.log("dev_edit_distance", fmean(distances), batch_size=len(examples))
        self.log("dev_accuracy", distances.count(0) / len(examples), batch_size=len(examples))
        return {"predictions": words}

    def configure_optimizers(self) -> Any:
        mixed = "mixed" in self.trainer.precision
        options: dict[str, Any] = {
            "lr": self.settings.learning_rate,
            "weight_decay": self.settings.weight_decay,
            "betas": (0.9, 0.98),
            "fused": not mixed,  # Lightning clips no fused optimizer in mixed precision
        }
        optimizer = (
            Muon(self.networks, torch.bfloat16 if mixed else torch.float, **options)
            if self.settings.name == "muon"
            else torch.optim.AdamW(self.parameters(), **options)
        )
        if self.settings.schedule == "constant":
            return optimizer
        steps = self.trainer.estimated_stepping_batches
        if not 0 <= steps < math.inf:
            raise InputError("optimizer.schedule=one_cycle needs an end: set trainer.max_epochs.")
        schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda at: one_cycle(at, steps))
        return [optimizer], [{"scheduler": schedule, "interval": "step"}]

    def on_train_epoch_start(self) -> None:
        # Lightning saves no random state. Seeding each epoch makes a resumed run exact.
        seed = f"dropout {self.seed} {self.current_epoch} {self.global_rank}"
        torch.manual_seed(Random(seed).getrandbits(63))
        self.networks.train()
        self.log("dropout", self.translator.network.dropout.rate)

    def on_train_batch_start(self, batch: Batch, index: int) -> None:
        if index == 0:
            rate = self.trainer.optimizers[0].param_groups[0]["lr"]
            self.log("learning_rate", rate, on_step=False, on_epoch=True, batch_size=1)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        checkpoint["seq2seq"] = self.translator.content()  # so that predict.py opens it too
