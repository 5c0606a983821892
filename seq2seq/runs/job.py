"""One job, from its request to its finished folder."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from seq2seq.config.keys import OWN_FOLDER, Plain, flatten
from seq2seq.config.request import Request
from seq2seq.config.schema import TENSORBOARD, Settings
from seq2seq.data.examples import Corpus, Example, source_languages
from seq2seq.decoding.translator import Translator
from seq2seq.errors import InputError
from seq2seq.readers.tasks import read_corpus
from seq2seq.runs import provenance
from seq2seq.runs.folder import RECORDS, RESULTS, RunFolder
from seq2seq.runs.naming import job_name, language_labels
from seq2seq.training.learning import learn, prepare


def check_free(folder: RunFolder, request: Request) -> None:
    folder.check_free_for(request.config)
    provenance.check_data_unchanged(folder)


def run(request: Request, folder: RunFolder, in_sweep: bool = False) -> None:
    """Train or resume, score, and write the folder. A finished one is left as it is.

    Bad input stops a single run before anything is written. In a sweep, the folder records it.
    """
    check_free(folder, request)
    if folder.finished:
        return
    try:
        asked = request.settings()
        corpus = read_corpus(asked.task, asked.data, *asked.languages())
        settings, start = prepare(request, corpus)
        dev = _note_seen(start, settings, corpus) if start else corpus.dev
        record = _labels(request, folder, in_sweep) | provenance.collect(settings, corpus)
    except Exception as error:
        if in_sweep and not folder.trained:
            folder.begin(request.config, _labels(request, folder, in_sweep))
            folder.fail(error)
        raise
    _check_inputs_survive(folder, record["data"])
    for note in [] if in_sweep else corpus.notes:
        print(note, file=sys.stderr)
    used, requested = flatten(settings.model_dump()), flatten(request.config)
    record["requested"] = {key: it for key, it in requested.items() if used.get(key) != it}
    languages = {*source_languages(corpus.train), *(each.language for each in corpus.train)}
    record["names"] = {code: name for code, name in corpus.names.items() if code in languages}
    with folder.locked(wait=in_sweep):  # a worker of a killed sweep may still be at it
        check_free(folder, request)  # again: another process may have come and gone
        if folder.finished:
            return
        folder.begin(settings.model_dump(), record)
        try:
            _train_and_score(folder, settings, corpus, dev, start)
        except Exception as error:
            folder.fail(error)
            raise


def _note_seen(start: Translator, settings: Settings, corpus: Corpus) -> list[Example]:
    """Note what a checkpoint has seen of the corpus. Only the dev pairs left give honest scores."""
    name, dev = settings.checkpoint, start.unseen(corpus.dev)
    if start.trained_on is None:
        corpus.notes.append(f"{name} does not record its training pairs: they may be test pairs.")
    elif count := len(corpus.test):
        seen = count - len(start.unseen(corpus.test))
        corpus.notes.append(f"{name} was trained on {seen} of the {count} test pairs.")
    if seen := len(corpus.dev) - len(dev):
        corpus.notes.append(f"{name} was trained on {seen} of the {len(corpus.dev)} dev pairs.")
    return dev


def _labels(request: Request, folder: RunFolder, in_sweep: bool) -> Plain:
    return {
        "name": folder.path.name if in_sweep else job_name(request, {}),
        **language_labels(request.config),
        "overrides": request.overrides,
        "swept": list(request.swept),
    }


def _check_inputs_survive(folder: RunFolder, inputs: list[str]) -> None:
    written = {(folder.path / name).resolve() for name in (*RESULTS, *RECORDS)}
    for name in inputs:
        if Path(name).resolve() in written:
            raise InputError(f"The run would write over its input {name}. Choose another folder.")


def _train_and_score(
    folder: RunFolder,
    settings: Settings,
    corpus: Corpus,
    dev: list[Example],
    start: Translator | None,
) -> None:
    from seq2seq.evaluation.results import evaluate_run

    began = time.perf_counter()
    translator = learn(corpus, settings, start, folder)
    is_new = settings.trainer.max_epochs != 0
    if not (is_new and settings.trainer.train_on_dev):  # or the baselines learn all of dev, too
        corpus = replace(corpus, dev=dev)
    metrics, tables = evaluate_run(translator, corpus, settings)
    if is_new and "correspondences" not in settings.skip_tables:
        laws = tables.get("correspondences.tsv")
        translator.listed_laws = [] if laws is None else laws.to_dict("records")
    folder.claim_results()
    translator.save(folder.checkpoint)
    for name, table in tables.items():
        folder.write_table(name, table)
    for logger in settings.logger.values():
        if logger["_target_"] == TENSORBOARD:
            from seq2seq.training.board import write_hparams

            config = settings.model_dump()
            write_hparams(_board(folder, logger), config | language_labels(config), metrics)
    folder.finish(metrics | {"seconds": round(time.perf_counter() - began, 2)})


def _board(folder: RunFolder, logger: Plain) -> Path:
    """Where Lightning's TensorBoardLogger writes."""
    save_dir = str(logger.get("save_dir", OWN_FOLDER)).replace(OWN_FOLDER, str(folder.path))
    root, version = Path(save_dir, logger.get("name") or ""), logger.get("version")
    if version is None:
        return max(root.glob("version_*"), key=os.path.getmtime, default=root)
    return root / (version if isinstance(version, str) else f"version_{version}")
