import random
from functools import cache
from pathlib import Path

import pytest

from seq2seq.config.compose import compose
from seq2seq.readers.tasks import read_corpus

SOUNDS = ["p", "t", "k", "t͡s", "ɡ", "m", "n", "a", "aː", "ẽ", "i", "u", "kʰ"]


@cache
def composed(task, overrides):
    return compose([f"task={task}", *overrides]).settings()


@pytest.fixture
def read():
    """Read a corpus as a command line would; keywords are `data.` settings."""

    def read(task, *overrides, **data):
        job = composed(task, overrides)
        data = {key: str(it) if isinstance(it, Path) else it for key, it in data.items()}
        block = job.data.model_validate(job.data.model_dump() | data)
        return read_corpus(job.task, block, *job.languages())

    return read


@pytest.fixture
def write(tmp_path):
    def write(name, rows, delimiter="\t"):
        text = rows if isinstance(rows, str) else "".join(delimiter.join(r) + "\n" for r in rows)
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def words():
    """Fifty rows of a concept and its spaced words in three languages."""
    generator = random.Random(0)
    return [
        [f"concept {number}", *(" ".join(generator.choices(SOUNDS, k=5)) for _ in range(3))]
        for number in range(50)
    ]


@pytest.fixture
def real_data():
    folder = Path(__file__).parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not in ../shared/data")
    return folder
