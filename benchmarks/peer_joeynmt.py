"""JoeyNMT's commands, run by the Python of its own environment."""

import shutil
from itertools import product
from pathlib import Path

from measuring import Bench, Cost, read_lines, read_rows, write_lines

CONFIG = Path(__file__).resolve().with_name("joeynmt.yaml")

LEARN_PIECES = """
import sentencepiece
sentencepiece.SentencePieceTrainer.train(
    input="train.en,train.fr", model_prefix="pieces", model_type="bpe", vocab_size=6000,
    character_coverage=1.0, unk_id=0, pad_id=1, bos_id=2, eos_id=3,
)
"""

# JoeyNMT has no time limit, but saves its weights when it is interrupted.
TRAIN_FOR_SECONDS = """
import signal, sys
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.alarm(int(sys.argv.pop(1)))
from joeynmt.__main__ import main
main()
"""


class JoeyNMT:
    def __init__(self, bench: Bench, python: Path) -> None:
        self.bench, self.python = bench, python

    def train(self, tokenised: Path, seconds: int) -> Cost:
        """Learning the subwords is not charged to its time."""
        folder = self.bench.folder
        for part, language in product(["train", "val"], ["en", "fr"]):
            shutil.copy(tokenised / f"{part}.lc.norm.tok.{language}", folder / f"{part}.{language}")
        self.bench.run("pieces", self.python, "-c", LEARN_PIECES)
        write_lines(folder / "pieces.txt", (row[0] for row in read_rows(folder / "pieces.vocab")))
        command = [TRAIN_FOR_SECONDS, seconds, "train", CONFIG, "--skip-test"]
        return self.bench.run("joeynmt", self.python, "-c", *command)

    def translate(self, source: Path) -> tuple[list[str], Cost]:
        name = f"joeynmt-{source.name}"
        cost = self.bench.run(name, self.python, "-m", "joeynmt", "translate", CONFIG, stdin=source)
        return read_lines(self.bench.folder / f"{name}.out"), cost
