"""Stream a file through a trained model."""

import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import torch

from seq2seq.data.examples import Example, Prediction
from seq2seq.data.units import SENTENCE_UNITS, join
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError
from seq2seq.readers.inputs import read_inputs
from seq2seq.settings import Config
from seq2seq.writing import replacing

CHUNK = 4096  # inputs in memory at a time


def predict_file(config: Config) -> None:
    """Write a TSV row for each of each input's `top_k` predictions, in the inputs' order."""
    checkpoint, source, output = (
        Path(config[key]).expanduser() if config[key] else None
        for key in ("checkpoint", "input", "output")
    )
    assert checkpoint
    _check_output(output, {"checkpoint": checkpoint, "input": source})
    model = Translator.load(checkpoint, device=config["device"])
    if model.source_unit not in SENTENCE_UNITS:
        torch.set_num_threads(1)  # on a busy machine, more make so small a model far slower
    examples = read_inputs(
        source, model.splitter, model.source_languages, model.target_languages, config["encoding"]
    )
    decoding = {key: value for key, value in config["decoding"].items() if value is not None}
    header = ["source", "rank", "prediction", "log_probability"]
    header += ["confidence"] * config["confidence"]
    header += ["row", "language"] * (len(model.target_languages) > 1)

    chunk = list(itertools.islice(examples, CHUNK))
    with _opened(output) as file:
        file.write("\t".join(header) + "\n")
        while chunk:
            translations = model.translate(chunk, top_k=config["top_k"], **decoding)
            for example, predictions in zip(chunk, translations, strict=True):
                for row in _rows(example, predictions, model.target_unit):
                    file.write("\t".join(row[column] for column in header) + "\n")
            file.flush()
            chunk = list(itertools.islice(examples, CHUNK))


def _rows(example: Example, predictions: list[Prediction], unit: str) -> Iterator[dict[str, str]]:
    for rank, prediction in enumerate(predictions, start=1):
        yield {
            **example.info,
            "rank": str(rank),
            "prediction": join(prediction.word, unit),
            "log_probability": f"{prediction.log_probability:.4f}",
            "confidence": f"{prediction.confidence:.4f}",
            "language": example.language,
        }


def _check_output(output: Path | None, inputs: dict[str, Path | None]) -> None:
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise InputError(f"output={output} must name a file in a folder that exists.")
    for key, path in inputs.items():
        if output and path and output.is_file() and path.exists() and output.samefile(path):
            raise InputError(f"output={output} would overwrite the {key}. Choose another file.")


@contextmanager
def _opened(output: Path | None) -> Iterator[TextIO]:
    """A file keeps its old content unless all of the new is written."""
    if output is None:
        yield sys.stdout
    elif output.exists() and not output.is_file():  # a pipe or a device
        with output.open("w", encoding="utf-8") as file:
            yield file
    else:
        with replacing(output.resolve()) as partial, partial.open("w", encoding="utf-8") as file:
            yield file
