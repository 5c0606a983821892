"""Stream a file through a trained model."""

import itertools
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from seq2seq.config.schema import PredictSettings
from seq2seq.data.examples import Example
from seq2seq.data.units import join
from seq2seq.decoding.loading import load
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError
from seq2seq.readers.inputs import read_inputs
from seq2seq.writing import replacing

CHUNK, CANDIDATES = 4096, 40_000  # the most inputs, and candidates of theirs, in memory at a time


def predict_file(settings: PredictSettings, must_rerank: bool) -> None:
    """Write TSV rows for each input, in the inputs' order."""
    checkpoint, source, output = (
        Path(name).expanduser() if name else None
        for name in (settings.checkpoint, settings.input, settings.output)
    )
    assert checkpoint
    _check_output(output, {"checkpoint": checkpoint, "input": source})
    model = load(checkpoint, settings.device)
    if must_rerank:
        model.check_reranks(settings.decoding.beam_width)
    languages = model.source_languages, model.target_languages
    target_splitter = model.target_splitter if settings.score else None
    examples = read_inputs(
        source, model.splitter, *languages, settings.encoding, target_splitter, model.usual_target
    )
    header = ["source", *(["target"] if settings.score else ["rank", "prediction"])]
    header += ["log_probability", *["confidence"] * settings.confidence]
    header += ["row", "language"] * (len(model.target_languages) > 1)

    width = settings.decoding.beam_width or model.decoding["beam_width"]
    size = min(CHUNK, CANDIDATES // max(width, settings.top_k))
    chunk = list(itertools.islice(examples, size))
    with _opened(output) as file:
        file.write("\t".join(header) + "\n")
        while chunk:
            for row in (
                _scored(model, chunk) if settings.score else _predicted(model, chunk, settings)
            ):
                file.write("\t".join(row[column] for column in header) + "\n")
            file.flush()
            chunk = list(itertools.islice(examples, size))


def _predicted(
    model: Translator, examples: list[Example], settings: PredictSettings
) -> Iterator[dict[str, str]]:
    changes = settings.decoding.model_dump(exclude_none=True)
    translations = model.translate(examples, settings.top_k, **changes)
    for example, predictions in zip(examples, translations, strict=True):
        for rank, prediction in enumerate(predictions, start=1):
            yield {
                **example.info,
                "rank": str(rank),
                "prediction": join(prediction.word, model.target_unit),
                "log_probability": f"{prediction.log_probability:.4f}",
                "confidence": f"{prediction.confidence:.4f}",
                "language": example.language,
            }


def _scored(model: Translator, examples: list[Example]) -> Iterator[dict[str, str]]:
    for example, score in zip(examples, model.score(examples), strict=True):
        yield {**example.info, "log_probability": f"{score:.4f}", "language": example.language}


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
