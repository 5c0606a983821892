"""The commands, and the one place where errors become messages."""

import argparse
import atexit
import functools
import gc
import io
import os
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import hydra
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from seq2seq.config.arguments import for_hydra, hydra_errors
from seq2seq.config.compose import CONF, VERSION_BASE
from seq2seq.config.keys import GROUPS, key_of
from seq2seq.config.request import Request, as_written
from seq2seq.config.schema import PredictSettings, Settings, check
from seq2seq.config.section import Section
from seq2seq.errors import InputError, past_hydra


def _command(function: Callable[[list[str]], None]) -> Callable[..., None]:
    @functools.wraps(function)
    def command(arguments: Sequence[str] | None = None) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # IPA, whatever the locale
        threading.excepthook = _unless_disk_error
        gc.set_threshold(100_000)  # or importing torch would set off a thousand collections
        atexit.register(gc.freeze)  # and ending Python a last, long one
        try:
            function(list(sys.argv[1:] if arguments is None else arguments))
            sys.stdout.flush()
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        except (InputError, OSError) as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(1)
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
            sys.exit(130)

    return command


def _unless_disk_error(failure: threading.ExceptHookArgs) -> None:
    """TensorBoard's thread hands its errors on to the main one, which reports them."""
    if not isinstance(failure.exc_value, OSError):
        threading.__excepthook__(failure)


def _hydra_main(
    name: str, task: Callable[[DictConfig], Any], arguments: list[str], schema: type[Section]
) -> None:
    sys.argv[1:] = arguments
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then leaves errors to us
    with hydra_errors(schema):
        try:
            hydra.main(str(CONF), name, VERSION_BASE)(task)()
        except SystemExit as stop:
            raise stop.__cause__ or stop from None  # what came `past_hydra`


@_command
def train(arguments: list[str]) -> None:
    from seq2seq.runs import launching, rerun

    with hydra_errors(Settings), launching.at_the_end:
        arguments = rerun.with_stored_config(for_hydra(arguments))
        _hydra_main("train", launching.train, arguments, Settings)


@_command
def predict(arguments: list[str]) -> None:
    if key := next(
        (it for it in map(key_of, arguments) if it in GROUPS and it != "decoding"), None
    ):
        raise InputError(f"{key} is chosen in training, and the checkpoint stores it.")
    _hydra_main("predict", _predict, for_hydra(arguments), PredictSettings)


@past_hydra()
def _predict(config: DictConfig) -> None:
    plain: Any = OmegaConf.to_container(config, resolve=True)
    settings = check(PredictSettings, plain)
    if not settings.checkpoint:
        raise InputError("Name the model to predict with: checkpoint=DIR/model.ckpt")
    from seq2seq.predicting import predict_file

    typed = map(key_of, as_written(HydraConfig.get().overrides.task))  # decoding=beam suits all
    predict_file(settings, bool(settings.decoding.rerank) and "decoding.rerank" in typed)


@_command
def languages(arguments: list[str]) -> None:
    _hydra_main("languages", _languages, for_hydra(arguments), Settings)


@past_hydra()
def _languages(config: DictConfig) -> None:
    from seq2seq.readers.tasks import describe_languages

    settings = Request.of(config, HydraConfig.get()).settings()
    if isinstance(settings.source, list):
        raise InputError("Name at most one language: source=A")
    for row in describe_languages(settings.task, settings.data, settings.source):
        print(*row, sep="\t")


@_command
def report(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description="Build the report of run and sweep folders.")
    parser.add_argument("folders", metavar="DIR", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="where to write; default: the first DIR")
    parser.add_argument("--measure", help="a column of results.csv, for the heatmap and the tables")
    parsed = parser.parse_intermixed_args(arguments)
    from seq2seq.report.build import build_report

    print(build_report(parsed.folders, parsed.output or parsed.folders[0], parsed.measure))


@_command
def embeddings(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(description="Print a word's neighbours, or its similarity.")
    parser.add_argument("file", metavar="FILE", help="a checkpoint, or GloVe or word2vec text")
    parser.add_argument("word", metavar="WORD", help="a word or a segment")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="the word to compare it with")
    parser.add_argument("--side", choices=["source", "target"], default="source")
    parser.add_argument("--count", type=int, default=10, help="how many neighbours")
    parser.add_argument("--no-contexts", action="store_true", help="the network's weights alone")
    parsed = parser.parse_intermixed_args(arguments)
    from seq2seq.embeddings import Embeddings

    vectors = Embeddings.load(parsed.file, parsed.side, not parsed.no_contexts)
    if parsed.other is not None:
        print(f"{vectors.similarity(parsed.word, parsed.other):.3f}")
    else:
        for word, similarity in vectors.neighbours(parsed.word, parsed.count):
            print(f"{word}\t{similarity:.3f}")
