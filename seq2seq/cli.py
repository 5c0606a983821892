"""The commands, and the one place where errors become messages."""

import argparse
import functools
import io
import os
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from omegaconf import OmegaConf

from seq2seq import config, startup
from seq2seq.errors import InputError

Arguments = Sequence[str] | None

TRAIN_HELP = """Train a model, score it on held-out data and write a folder with the results.

examples:
  %(prog)s                                   the bundled sample
  %(prog)s task=northeuralex pair=deu-nld
  %(prog)s task=wordlist data.path=FILE source=A target=B
  %(prog)s task=pairs data.train=FILE hydra.run.dir=DIR
  %(prog)s -m task=northeuralex pair=deu-nld,spa-por seed=1,2,3 hydra.sweep.dir=DIR
  %(prog)s rerun=DIR"""
PREDICT_HELP = """Translate a file or standard input, one word or sentence a line, into TSV.

examples:
  echo 'h ʊ n t' | %(prog)s checkpoint=DIR/model.ckpt top_k=5
  %(prog)s checkpoint=DIR/model.ckpt input=FILE output=FILE decoding=greedy"""
LANGUAGES_HELP = """List a word list's languages, and how many concepts each shares with `source`.

examples:
  %(prog)s data.path=FILE source=A
  %(prog)s task=northeuralex source=deu"""


def _command(function: Callable[[Arguments], None]) -> Callable[..., None]:
    @functools.wraps(function)
    def command(arguments: Arguments = None) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # IPA, whatever the locale
        threading.excepthook = _unless_disk_error
        try:
            function(arguments)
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


@_command
def train(arguments: Arguments) -> None:
    from seq2seq.runs import run, sweep

    overrides, multirun = _parse(arguments, "train", TRAIN_HELP)
    axes = config.sweep_axes(overrides, multirun)
    if axes is None:
        job = config.compose(overrides)
        print(run.run(job, overrides, *config.output_folder(overrides, "run")))
    else:
        jobs = sweep.plan(axes, config.resolve)
        first = jobs[0].labels["overrides"]
        launch = functools.partial(config.launch, first)
        sweep.sweep(jobs, *config.output_folder(first, "sweep"), launch)


@_command
def predict(arguments: Arguments) -> None:
    overrides, _ = _parse(arguments, "predict", PREDICT_HELP)
    job = config.compose(overrides, "predict")
    if not job["checkpoint"]:
        raise InputError("Name the model to predict with: checkpoint=DIR/model.ckpt")
    startup.load("torch")
    from seq2seq.predicting import predict_file

    predict_file(job)


@_command
def report(arguments: Arguments) -> None:
    parser = argparse.ArgumentParser(description="Build the report of run and sweep folders.")
    parser.add_argument("folders", metavar="DIR", nargs="+", type=Path)
    parser.add_argument("-o", "--output", type=Path, help="where to write; default: the first DIR")
    parsed = parser.parse_intermixed_args(arguments)
    from seq2seq.report.build import build_report

    print(build_report(parsed.folders, parsed.output or parsed.folders[0]))


@_command
def languages(arguments: Arguments) -> None:
    from seq2seq.config.data import DATA
    from seq2seq.readers import tasks

    overrides, _ = _parse(arguments, "train", LANGUAGES_HELP)
    job = config.compose(overrides)
    if isinstance(job["source"], list):
        raise InputError("Name a word list, and at most one language: data.path=FILE source=A")
    data = DATA[job["task"]].model_validate(job["data"])
    for row in tasks.describe_languages(job["task"], data, job["source"]):
        print(*row, sep="\t")


@_command
def embeddings(arguments: Arguments) -> None:
    parser = argparse.ArgumentParser(description="Print a word's neighbours, or its similarity.")
    parser.add_argument("file", metavar="FILE", help="a checkpoint, or GloVe or word2vec text")
    parser.add_argument("word", metavar="WORD", help="a word or a segment")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="the word to compare it with")
    parser.add_argument("--side", choices=["source", "target"], default="source")
    parser.add_argument("--count", type=int, default=10, help="how many neighbours")
    parsed = parser.parse_intermixed_args(arguments)
    from seq2seq.embeddings import Embeddings

    vectors = Embeddings.load(parsed.file, parsed.side)
    if parsed.other is not None:
        print(f"{vectors.similarity(parsed.word, parsed.other):.3f}")
    else:
        for word, similarity in vectors.neighbours(parsed.word, parsed.count):
            print(f"{word}\t{similarity:.3f}")


def _parse(arguments: Arguments, name: str, description: str) -> tuple[list[str], bool]:
    """The overrides, and whether -m was given. Answers --help and --cfg itself."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter, add_help=False
    )
    parser.add_argument("overrides", metavar="KEY=VALUE", nargs="*", help="a setting or a group")
    parser.add_argument("-h", "--help", action="store_true", help="show this, with the settings")
    parser.add_argument("-c", "--cfg", choices=["job"], help="show only the settings")
    parser.add_argument("--resolve", action="store_true", help=argparse.SUPPRESS)  # always done
    parser.add_argument("--config-dir", "-cd", type=Path, help="a folder of your own config files")
    if name == "train":
        parser.add_argument("-m", "--multirun", action="store_true", help="sweep over KEY=A,B,C")
    parsed = parser.parse_intermixed_args(arguments)
    overrides = parsed.overrides + [config.search_also(d) for d in [parsed.config_dir] if d]
    if parsed.help:
        print(parser.format_help(), "groups:", sep="\n")
        for group, files in config.options(overrides).items():
            if name == "train" or group == "decoding":
                print(f"  {group}: {', '.join(files)}")
        print("\nsettings:")
    if parsed.help or parsed.cfg:
        print(OmegaConf.to_yaml(config.resolve(overrides, name)), end="")
        sys.exit(0)
    return overrides, getattr(parsed, "multirun", False)
