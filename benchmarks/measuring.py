"""What the benchmarks share: their options, timing a whole process, and printing a table."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parent.parent


class Cost(NamedTuple):
    """What a process took, start-up included."""

    seconds: float
    cpu_seconds: float
    megabytes: float  # peak resident memory


class Bench:
    """Runs one process at a time on a fixed number of threads, and keeps its log."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.threads: int = options.threads
        self.overrides: list[str] = options.overrides
        if options.work:
            options.work.mkdir(parents=True, exist_ok=True)
        # Always a new folder: a finished run would be skipped, and so take no time.
        self.folder = Path(tempfile.mkdtemp(prefix="benchmark-", dir=options.work))
        print(f"Threads: {self.threads}. Runs and logs: {self.folder}", flush=True)

    def run(self, name: str, *command: object, stdin: Path = Path(os.devnull)) -> Cost:
        """Standard output goes to `name`.out, and standard error to `name`.log."""
        threads = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS"], str(self.threads))
        log, out = self.folder / f"{name}.log", self.folder / f"{name}.out"
        with stdin.open("rb") as source, out.open("wb") as output, log.open("wb") as messages:
            started = time.perf_counter()
            process = subprocess.Popen(
                [str(part) for part in command],
                env=os.environ | threads | {"CUDA_VISIBLE_DEVICES": ""},
                cwd=self.folder,
                stdin=source,
                stdout=output,
                stderr=messages,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{name} failed with status {process.returncode}: see {log}")
        units_per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / units_per_megabyte)

    def train(self, name: str, *overrides: str, sweep: bool = False) -> Cost:
        """Run train.py into the folder `name`."""
        folder = self.folder / name
        place = ["-m", f"hydra.sweep.dir={folder}"] if sweep else [f"hydra.run.dir={folder}"]
        device = ["trainer.accelerator=cpu", f"trainer.threads={self.threads}"]
        script = REPOSITORY / "train.py"
        return self.run(name, sys.executable, script, *place, *device, *overrides, *self.overrides)

    def predict(self, name: str, run: str, source: Path, beam_width: int) -> Cost:
        """Run predict.py with the checkpoint of `run`, into the file `name`.tsv."""
        return self.run(
            name,
            sys.executable,
            REPOSITORY / "predict.py",
            f"checkpoint={self.folder / run / 'model.ckpt'}",
            f"input={source}",
            f"output={self.folder / name}.tsv",
            f"decoding.beam_width={beam_width}",
        )

    def scores(self, run: str | Path) -> dict[str, float]:
        """The test scores of a finished run."""
        return json.loads((self.folder / run / "metrics.json").read_bytes())["test"]


def absolute_path(text: str) -> Path:
    """Keeps links: a virtual environment's Python is one."""
    return Path(text).absolute()


def option_parser(description: str | None, threads: int = 1) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=absolute_path, help="the folder of benchmark data")
    parser.add_argument("--threads", type=int, default=threads)
    parser.add_argument("--work", type=absolute_path, help="where to keep runs and logs")
    parser.add_argument(
        "--overrides", nargs="+", default=[], metavar="KEY=VALUE", help="for every train.py call"
    )
    return parser


def pair_files(pattern: Path) -> list[str]:
    """The overrides for train, dev and test files whose names differ at a `*`."""
    return ["task=pairs"] + [
        f"data.{part}={pattern.with_name(pattern.name.replace('*', part))}"
        for part in ("train", "dev", "test")
    ]


def read_lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(path)]


def read_records(path: Path) -> list[dict[str, str]]:
    header, *rows = read_rows(path)
    return [dict(zip(header, row, strict=True)) for row in rows]


def print_header(*columns: str) -> None:
    print()
    print_row(*columns)
    print("|" + "---|" * len(columns), flush=True)


def print_row(*cells: object) -> None:
    """A Markdown row, with fewer decimals for larger numbers."""
    print("| " + " | ".join(map(format_cell, cells)) + " |", flush=True)


def format_cell(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.{3 if abs(cell) < 10 else 2 if abs(cell) < 100 else 0}f}"
    return "" if cell is None else str(cell)


def column_means(rows: Sequence[Sequence[float]]) -> list[float]:
    return [sum(column) / len(column) for column in zip(*rows, strict=True)]
