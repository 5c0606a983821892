"""What training leaves as it goes: its history, samples in TensorBoard, and a point to resume."""

from __future__ import annotations

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import pandas as pd
from pytorch_lightning import Callback, Trainer
from pytorch_lightning.callbacks import Checkpoint
from pytorch_lightning.loggers import TensorBoardLogger

from seq2seq.data.examples import Example
from seq2seq.data.units import join
from seq2seq.training.board import draw_alignment
from seq2seq.writing import replacing

if TYPE_CHECKING:
    from seq2seq.runs.folder import RunFolder

SAMPLES = 8


class History(Callback):
    """A row for each epoch, with all that was logged in it."""

    def __init__(self, folder: RunFolder | None) -> None:
        self.folder = folder
        self.rows: list[dict[str, float]] = []
        self.validated = False

    def on_validation_end(self, trainer: Trainer, module: Any) -> None:
        self.validated = not trainer.sanity_checking

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        logged = {name: float(value) for name, value in sorted(trainer.callback_metrics.items())}
        fresh = {name: logged[name] for name in logged if self.validated or name[:4] != "dev_"}
        self.rows.append({"epoch": trainer.current_epoch + 1, **fresh})
        self.validated = False
        if self.folder and trainer.is_global_zero:
            self.folder.write_table("history.tsv", pd.DataFrame(self.rows), "%.6g")

    def state_dict(self) -> dict[str, Any]:
        return {"rows": self.rows}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.rows = state["rows"]


class ResumePoint(Checkpoint):
    """Lightning calls a Checkpoint after all other callbacks, so it saves their final state."""

    def __init__(self, folder: RunFolder) -> None:
        self.path = folder.resume_point

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        if trainer.should_stop or trainer.current_epoch + 1 == trainer.max_epochs:
            return  # a resumed run ends it again
        for writer in _writers(trainer):
            writer.flush()  # a resumed run does not log these epochs again
        # Every device takes part in saving, but only the first one writes.
        with replacing(self.path) if trainer.is_global_zero else nullcontext(self.path) as partial:
            trainer.save_checkpoint(partial, weights_only=False)


class Samples(Callback):
    """Shows TensorBoard some dev predictions, their alignments, and the embeddings."""

    examples: tuple[Example, ...] = ()

    def on_validation_batch_end(
        self, trainer: Trainer, module: Any, outputs: Any, batch: Any, index: int, *_: Any
    ) -> None:
        if index > 0:
            return
        self.examples, model, lines = tuple(batch.examples[:SAMPLES]), module.translator, []
        for example, word in zip(self.examples, outputs["predictions"], strict=False):
            sources = " | ".join(join(it, model.source_unit) for it in example.sources.values())
            predicted, gold = (join(it, model.target_unit) for it in (word, example.targets[0]))
            lines.append(f"    {sources}  →  {predicted}   (gold: {gold})")  # Markdown's code
        for writer in _writers(trainer):
            writer.add_text("dev/samples", "\n".join(lines), trainer.global_step)

    def on_fit_end(self, trainer: Trainer, module: Any) -> None:
        model = module.translator
        pairs = [
            Example(dict([min(it.sources.items())]), it.targets, it.language)
            for it in self.examples
        ]
        can_align = model.settings.name == "aligned" and not model.vocabulary.subwords
        for writer in _writers(trainer):
            for index, positions in enumerate(model.align(pairs) if can_align else []):
                picture = draw_alignment(pairs[index], positions)
                writer.add_image(f"alignments/{index}", picture, dataformats="HWC")
            for side in ("source", "target"):
                symbols, matrix = model.embeddings(side)
                labels = [symbol.strip() or "␣" for symbol in symbols]  # a blank label is no row
                writer.add_embedding(matrix, labels, tag=side)
            writer.close()


def _writers(trainer: Trainer) -> list[Any]:
    boards = [logger for logger in trainer.loggers if isinstance(logger, TensorBoardLogger)]
    return [board.experiment for board in boards if trainer.is_global_zero]
