"""A run's folder: the one class that reads and writes it.

`config.yaml` is written first and `metrics.json` last, each atomically. A folder with
`metrics.json` is finished, one with `failure.txt` has failed, and any other can be resumed.
"""

from __future__ import annotations

import csv
import json
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock
import yaml

from seq2seq.config.keys import Plain, differences, key_of, updated
from seq2seq.config.schema import auto_keys, canonical
from seq2seq.errors import InputError, describe
from seq2seq.writing import replacing, write_text

if TYPE_CHECKING:
    from pandas import DataFrame

TABLES = ("predictions", "candidates", "languages", "cognates", "correspondences", "misfits")
RESULTS = ("model.ckpt", "result.tsv", "wordlist.tsv", *(f"{name}.tsv" for name in TABLES))
RECORDS = ("run.json", "metrics.json", "history.tsv", "resume.ckpt", "failure.txt", "traceback.txt")
UNQUOTED: dict[str, Any] = {"sep": "\t", "quoting": csv.QUOTE_NONE}  # so `"` stays text


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def started(self) -> bool:
        return (self.path / "config.yaml").exists()

    @property
    def finished(self) -> bool:
        return (self.path / "metrics.json").exists()

    @property
    def failed(self) -> bool:
        return (self.path / "failure.txt").exists()

    @property
    def trained(self) -> bool:
        """Whether it holds any weights, or what came of them."""
        return self.finished or self.resume_point.exists() or self.checkpoint.exists()

    @property
    def checkpoint(self) -> Path:
        return self.path / "model.ckpt"

    @property
    def resume_point(self) -> Path:
        return self.path / "resume.ckpt"

    def config(self) -> Plain:
        """The settings that were used, with the keys of today, whichever release wrote them."""
        path = self.path / "config.yaml"
        try:
            config = yaml.load(path.read_bytes(), yaml.CSafeLoader)
        except FileNotFoundError:
            raise InputError(f"{self.path} is not a run's folder: it has no config.yaml.") from None
        except yaml.YAMLError:
            config = None
        if not isinstance(config, dict) or not {"task", "data", "model"} <= config.keys():
            raise InputError(f"{path} is damaged, or not the config of a run.")
        return canonical(config)

    def requested(self, automatic: Iterable[str] = ()) -> Plain:
        """The config before the data and a checkpoint had their say. It identifies the job.

        Releases that recorded no `code` had fewer `auto` keys: there, `automatic` ones count as
        that unless typed.
        """
        record = self.record()
        typed = set(map(key_of, record.get("overrides", [])))
        untyped = {key: "auto" for key in automatic if key not in typed and "code" not in record}
        return updated(self.config(), untyped | record.get("requested", {}))

    def record(self) -> Plain:
        return self._read_json("run.json")

    def metrics(self) -> Plain:
        metrics = self._read_json("metrics.json")
        if metrics and not isinstance(metrics.get("test"), dict):
            raise self.damaged("metrics.json")
        return metrics

    def cause(self) -> str:
        """Why it failed."""
        return (self.path / "failure.txt").read_text("utf-8", "replace").strip()

    def table(self, name: str) -> DataFrame:
        """A TSV file, with every cell as text. Empty if there is no such file."""
        import pandas as pd

        try:
            return pd.read_csv(self.path / name, dtype=str, na_filter=False, **UNQUOTED)
        except FileNotFoundError:
            return pd.DataFrame()
        except ValueError:
            raise self.damaged(name) from None

    def damaged(self, name: str) -> InputError:
        return InputError(f"{self.path / name} is damaged. Delete its folder, and run that again.")

    def check_free_for(self, requested: Plain) -> None:
        """Refuse a folder that holds anything but this very job, or a job that never trained."""
        if not self.started:
            self._check_absent(*RESULTS, *RECORDS)
            if any(self.path.glob("*/run.json")):
                raise InputError(f"{self.path} holds other runs. Choose another folder.")
        elif (changes := differences(self.requested(auto_keys(requested)), requested)) and (
            self.trained or not self.failed
        ):
            raise InputError(
                f"{self.path} holds a run with a different config ({'; '.join(changes[:5])}). "
                "It was left as it is: choose another folder."
            )
        elif not self.finished and not self.record().get("scored", True):
            self._check_absent(*RESULTS)

    @contextmanager
    def locked(self, wait: bool = False) -> Iterator[None]:
        """Be the folder's only writer. The system frees the lock when the process dies."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = filelock.FileLock(self.path / ".lock").acquire(blocking=wait)
        except filelock.Timeout:
            message = f"Another process is writing {self.path}. Choose another folder."
            raise InputError(message) from None
        with lock:
            yield

    def begin(self, config: Plain, record: Plain) -> None:
        """Make it the folder of an unfinished job."""
        text = yaml.dump(config, Dumper=yaml.CSafeDumper, allow_unicode=True, sort_keys=False)
        record = (self.record() if self.trained else {"scored": False}) | record
        write_text(self.path / "config.yaml", text)
        self._write_json("run.json", record)
        for name in ("failure.txt", "traceback.txt"):
            (self.path / name).unlink(missing_ok=True)

    def claim_results(self) -> None:
        """From here on, files named like results are the run's own, and may be written again."""
        if not (record := self.record()).get("scored"):
            self._write_json("run.json", record | {"scored": True})

    def write_table(self, name: str, table: DataFrame, decimals: str = "%.4f") -> None:
        options = {"quotechar": None, "lineterminator": "\n", "float_format": decimals, **UNQUOTED}
        with replacing(self.path / name) as partial:
            try:
                table.to_csv(partial, index=False, **options)
            except csv.Error:  # a cell holds a tab or a line break
                table = table.replace(r"[\t\r\n]", " ", regex=True)
                table.to_csv(partial, index=False, **options)

    def finish(self, metrics: Plain) -> None:
        self._write_json("metrics.json", metrics)
        self.resume_point.unlink(missing_ok=True)

    def fail(self, error: Exception) -> None:
        with suppress(OSError):  # the cause may be a full disk
            write_text(self.path / "failure.txt", describe(error) + "\n")
            if not isinstance(error, InputError):
                write_text(self.path / "traceback.txt", "".join(traceback.format_exception(error)))

    def _check_absent(self, *names: str) -> None:
        for name in names:
            if (self.path / name).exists():
                raise InputError(f"{self.path} already holds {name}. Choose another folder.")

    def _read_json(self, name: str) -> Plain:
        try:
            return dict(json.loads((self.path / name).read_bytes()))
        except FileNotFoundError:
            return {}
        except (ValueError, TypeError):
            raise self.damaged(name) from None

    def _write_json(self, name: str, content: Mapping[str, Any]) -> None:
        write_text(self.path / name, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
