"""Yoyodyne's commands, run by the Python of its own environment."""

import json
from pathlib import Path

import yaml
from measuring import Bench, Cost, read_lines, write_lines

MODELS = {"pointer": "PointerGeneratorGRUModel", "attention": "SoftAttentionGRUModel"}

# Several commands in one process, so that Yoyodyne pays for its imports once, as train.py does.
RUN_COMMANDS = """
import json, sys
from yoyodyne.cli.main import main
for command in json.loads(sys.argv[1]):
    sys.argv = ["yoyodyne", *command]
    main()
"""


class Yoyodyne:
    """One model, on a folder with train.tsv, dev.tsv and test.tsv."""

    def __init__(self, bench: Bench, python: Path, pair: Path, model: str) -> None:
        self.bench, self.python, self.pair = bench, python, pair
        self.name = f"{pair.name}-{model}"
        self.folder = bench.folder / self.name
        self.predictions = self.folder / "predictions.txt"
        settings = yaml.safe_load(Path(__file__).with_name("yoyodyne.yaml").read_bytes())
        settings["model"]["class_path"] = f"yoyodyne.models.{MODELS[model]}"
        settings["checkpoint"]["dirpath"] = settings["data"]["model_dir"] = str(self.folder)
        settings["data"] |= {"train": str(pair / "train.tsv"), "val": str(pair / "dev.tsv")}
        settings["prediction"] = {"path": str(self.predictions)}
        self.folder.mkdir()
        self.config = self.folder / "settings.yaml"
        self.config.write_text(yaml.safe_dump(settings), encoding="utf-8")

    def train(self) -> Cost:
        """Fit, then predict the test words."""
        fit = ["fit", f"--config={self.config}"]
        return self._run(self.name, fit, self._predict_command(self.pair / "test.tsv"))

    def predict(self, source: Path, beam_width: int) -> Cost:
        """On a file with a word a line. Yoyodyne wants a target column, which it does not use."""
        pairs = write_lines(
            self.folder / "input.tsv", (f"{word}\ta" for word in read_lines(source))
        )
        settings = ["--data.batch_size=256", f"--model.init_args.beam_width={beam_width}"]
        command = self._predict_command(pairs) + settings
        return self._run(f"{self.name}-beam-{beam_width}", command)

    def _predict_command(self, source: Path) -> list[str]:
        return [
            "predict",
            f"--config={self.config}",
            f"--ckpt_path={self.folder / 'best.ckpt'}",
            f"--data.predict={source}",
        ]

    def _run(self, name: str, *commands: list[str]) -> Cost:
        return self.bench.run(name, self.python, "-c", RUN_COMMANDS, json.dumps(commands))
