"""What training leaves in the run's folder as it goes: history, TensorBoard, a point to resume."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from pytorch_lightning import Callback, Trainer

from seq2seq.data.units import join
from seq2seq.readers.tables import write_table
from seq2seq.training.pictures import draw_alignment
from seq2seq.writing import replacing

SAMPLES = 8


class Recorder(Callback):
    """Comes after all other callbacks, whose state it saves."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.history: list[dict[str, float]] = []

    def on_train_epoch_end(self, trainer: Trainer, module: Any) -> None:
        epoch = trainer.current_epoch + 1
        self.history.append({"epoch": epoch, **module.scores})
        if trainer.is_global_zero:
            for name, value in module.scores.items():
                module.logger.experiment.add_scalar(name.replace("dev_", "dev/"), value, epoch)
            module.logger.experiment.add_text("dev/samples", _samples(module), epoch)
            rows = [[f"{value:.6g}" for value in row.values()] for row in self.history]
            write_table(self.folder / "history.tsv", list(self.history[0]), rows)
        if not trainer.should_stop and epoch != trainer.max_epochs:  # a resumed run ends it again
            self._save(trainer, module)

    def _save(self, trainer: Trainer, module: Any) -> None:
        """Every device takes part in saving, but only the first one writes."""
        path = self.folder / "resume.ckpt"
        module.logger.experiment.flush()  # a resumed run does not log these epochs again
        with replacing(path) if trainer.is_global_zero else nullcontext(path) as partial:
            trainer.save_checkpoint(partial, weights_only=False)

    def on_fit_end(self, trainer: Trainer, module: Any) -> None:
        if not trainer.is_global_zero:
            return
        writer, translator = module.logger.experiment, module.translator
        for index, alignment in enumerate(translator.align(module.dev[:SAMPLES]) or []):
            writer.add_image(f"alignments/{index}", draw_alignment(alignment), dataformats="HWC")
        for side in ("source", "target"):
            symbols, matrix = translator.embeddings(side)
            labels = [symbol.strip() or "␣" for symbol in symbols]  # a blank label is no row
            writer.add_embedding(matrix, labels, tag=side)

    def state_dict(self) -> dict[str, Any]:
        return {"history": self.history}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.history = state["history"]


def _samples(module: Any) -> str:
    """Sources, predictions and golds, indented so that Markdown leaves them as they are."""
    translator, lines = module.translator, []
    for example, word in zip(module.dev[:SAMPLES], module.dev_predictions, strict=False):
        sources = " | ".join(join(it, translator.source_unit) for it in example.sources.values())
        predicted, gold = (join(it, translator.target_unit) for it in (word, example.targets[0]))
        lines.append(f"    {sources}  →  {predicted}   (gold: {gold})")
    return "\n".join(lines)
