"""Ways to call the commands: in this process where that will do, because it is far quicker."""

import io
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from seq2seq import cli

ROOT = Path(__file__).parents[1]
TINY = ["trainer=cpu", "trainer.max_epochs=2", "model.members=1", "model.hidden_size=8"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def tiny():
    """Overrides that make a job take a fraction of a second."""
    return TINY


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Run a command in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(name, *arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", [name])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        status = 0
        try:
            getattr(cli, name)([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def script(tmp_path):
    """Start train.py or predict.py as a process group of its own, from an empty folder."""
    started = []

    def start(name, *arguments, python=(), **options):
        command = [sys.executable, *python, ROOT / f"{name}.py", *map(str, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        started.append(
            subprocess.Popen(
                command, cwd=tmp_path, text=True, start_new_session=True, **pipes, **options
            )
        )
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            os.killpg(process.pid, 9)
            process.communicate()


@pytest.fixture(scope="session")
def pairs_file(tmp_path_factory):
    """Sixty word pairs in which d becomes t."""
    words = [f"{a} {b} {c}" for a in "dnks" for b in "aeiou" for c in "dlɡ"]
    path = tmp_path_factory.mktemp("pairs") / "pairs.tsv"
    path.write_text("".join(f"{w}\t{w.replace('d', 't')}\n" for w in words), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def small_job(pairs_file):
    """The overrides of a tiny job on those pairs."""
    return [*TINY, "task=pairs", f"data.train={pairs_file}"]


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory, small_job):
    """That job's folder. Do not change it."""
    folder = tmp_path_factory.mktemp("finished") / "run"
    cli.train([*small_job, f"hydra.run.dir={folder}"])
    return folder


@pytest.fixture(scope="session")
def snapshot():
    """Everything below a folder, with its time and content."""
    return lambda folder: {
        path: (path.stat().st_mtime_ns, path.read_bytes())
        for path in Path(folder).rglob("*")
        if path.is_file()
    }
