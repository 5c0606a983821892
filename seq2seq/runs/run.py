"""One job, from its config to its finished folder."""

import multiprocessing
import re
import sys
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from seq2seq import startup
from seq2seq.config.data import DATA
from seq2seq.data.examples import Corpus
from seq2seq.errors import InputError
from seq2seq.readers import tasks
from seq2seq.readers.tables import write_table
from seq2seq.runs import provenance
from seq2seq.runs.old_folder import JobFolder, fresh_folder, locked
from seq2seq.settings import Config
from seq2seq.writing import replacing, write_text

TOP_K = 5  # candidates kept for each test item


def run(config: Config, overrides: Sequence[str], path: Path, fresh: bool = False) -> str:
    """Train, resume or skip the job in `path`, or in a `fresh` folder. Returns its summary."""
    folder = JobFolder(path)
    if not fresh:
        check_free(folder, config)
    if not fresh and folder.finished:
        print(f"{path} is already finished: skipped.", file=sys.stderr)
    else:
        corpus = read_corpus(config)  # bad input stops here, before there is a folder
        for note in corpus.notes:
            print(note, file=sys.stderr)
        folder = JobFolder(fresh_folder(path) if fresh else path)
        with locked(folder.path):
            check_free(folder, config)  # again: another process may have come and gone
            folder.prepare(config, labels(config, overrides))
            execute(folder, corpus)
    from seq2seq.evaluation.results import summary

    lines = [summary(folder.path, folder.read("metrics.json"))]
    if config["rerun"]:
        lines.append(provenance.compare(JobFolder(Path(config["rerun"]).expanduser()), folder))
    return "\n\n".join([*lines, f"Folder: {folder.path}"])


def read_corpus(config: Config) -> Corpus:
    data = DATA[config["task"]].model_validate(config["data"])
    return tasks.read_corpus(config["task"], data, *tasks.languages(config))


def check_free(folder: JobFolder, config: Config) -> None:
    folder.check_free_for(config)
    provenance.check_data_unchanged(folder)


def labels(config: Config, overrides: Sequence[str], swept: Sequence[str] = ()) -> dict[str, Any]:
    """How the job is called in folder names, TensorBoard and reports."""
    sources: list[str] = []
    target = None
    with suppress(InputError):  # reported when the job reads its data
        sources, target = tasks.languages(config)
    source = "+".join(sources)
    subject = f"{source}-{target}" if source and target else config["task"]
    name = "_".join([subject, config["model"]["name"], f"seed{config['seed']}", *swept])
    return {
        "name": re.sub(r"[^\w.+-]+", "-", name).lstrip("."),
        "source": source or None,
        "target": target,
        "overrides": list(overrides),
    }


def execute(folder: JobFolder, corpus: Corpus | None = None) -> None:
    """Do the job of a prepared and locked folder. If it fails, the folder records why."""
    if folder.finished:
        return
    try:
        config = folder.config()
        _train_and_score(folder, config, corpus or read_corpus(config))
    except Exception as error:
        record_failure(folder, error)
        raise


def record_failure(folder: JobFolder, error: Exception) -> None:
    with suppress(OSError):  # the cause may be a full disk
        write_text(folder.path / "failure.txt", cause(error) + "\n")
        if not isinstance(error, InputError):
            write_text(folder.path / "traceback.txt", "".join(traceback.format_exception(error)))


def cause(error: Exception) -> str:
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return kind + " ".join(str(error).split())


def _train_and_score(folder: JobFolder, config: Config, corpus: Corpus) -> None:
    startup.load_lightning()
    from seq2seq.evaluation.results import write_results
    from seq2seq.training.board import write_hparams
    from seq2seq.training.fit import fit

    start = time.perf_counter()
    record = folder.read("run.json") | provenance.collect(config, corpus)
    folder.write("run.json", record)
    if multiprocessing.parent_process():  # the bars of parallel jobs would overwrite each other
        config = config | {"callbacks": config["callbacks"] | {"progress_bar": False}}
    translator = fit(corpus, config, folder.path)
    with replacing(folder.path / "model.ckpt") as partial:
        translator.save(partial)

    predictions = translator.translate(corpus.test, top_k=TOP_K)
    scores = write_results(folder.path, corpus, predictions, translator.align)
    if known := [example for example in corpus.test if example.targets]:
        scores["token_accuracy"] = translator.teacher_forced(known)[1]
    if corpus.outputs:
        for name, (header, *rows) in corpus.outputs([each[0] for each in predictions]).items():
            write_table(folder.path / name, header, rows)
    write_hparams(folder.path, config | {key: record[key] for key in ("source", "target")}, scores)
    folder.finish({"test": scores, "seconds": round(time.perf_counter() - start, 2)})
