import hashlib
import json
import os
import resource
import shutil
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import yaml

from seq2seq.runs.naming import fresh_folder


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def results(folder):
    """All that must be equal between equal runs."""
    checkpoint = torch.load(folder / "model.ckpt", weights_only=True)
    weights = {name: tensor.tolist() for name, tensor in checkpoint["weights"].items()}
    files = [(folder / name).read_bytes() for name in ("predictions.tsv", "history.tsv")]
    return read(folder / "metrics.json")["test"], files, weights


def wait_for(path, process):
    while not path.exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.005)


def test_what_a_run_leaves(finished_run, pairs_file):
    record = read(finished_run / "run.json")
    assert record["data"] == {str(pairs_file): hashlib.sha256(pairs_file.read_bytes()).hexdigest()}
    assert record["versions"]["torch"] == torch.__version__
    assert (record["seed"], record["device"]) == (1, "cpu")
    assert "git_commit" in record
    assert yaml.safe_load((finished_run / "config.yaml").read_text())["model"]["hidden_size"] == 8
    assert read(finished_run / "metrics.json")["test"]["count"] == 12
    assert read(finished_run / "metrics.json")["dev"]["count"] == 4
    assert list(finished_run.rglob("events.out.tfevents.*"))
    assert not (finished_run / "resume.ckpt").exists()


def test_finished_is_skipped_and_different_is_refused(command, finished_run, small_job, snapshot):
    before = snapshot(finished_run)
    same = command("train", *small_job, f"hydra.run.dir={finished_run}")
    assert (same.status, "skipped" in same.err, "edit distance" in same.out) == (0, True, True)
    other = command("train", *small_job, "seed=2", f"hydra.run.dir={finished_run}")
    assert (other.status, "seed was 1, now 2" in other.err) == (1, True)
    assert command("train", "-m", *small_job, f"hydra.sweep.dir={finished_run}").status == 1
    assert snapshot(finished_run) == before


def test_a_strangers_results_are_not_overwritten(command, small_job, tmp_path):
    (tmp_path / "model.ckpt").write_text("precious")
    assert command("train", *small_job, "hydra.run.dir=.").status == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_run_never_replaces_a_file_that_it_did_not_write(
    command, small_job, pairs_file, tmp_path, snapshot
):
    (tmp_path / "proj").mkdir()
    shutil.copy(pairs_file, tmp_path / "proj/cognates.tsv")
    before = snapshot(tmp_path)
    assert (
        command("train", *small_job, "data.train=proj/cognates.tsv", "hydra.run.dir=proj").status
        == 1
    )
    assert snapshot(tmp_path) == before

    assert command("train", *small_job, "+trainer.max_steps=x", "hydra.run.dir=failed").status == 1
    (tmp_path / "failed/predictions.tsv").write_text("mine")
    assert "predictions.tsv" in command("train", *small_job, "hydra.run.dir=failed").err
    assert (tmp_path / "failed/predictions.tsv").read_text() == "mine"


def test_a_rerun_runs_only_code_that_the_command_names(command, finished_run, tmp_path):
    theirs = shutil.copytree(finished_run, tmp_path / "theirs")
    config = yaml.safe_load((theirs / "config.yaml").read_text())
    call = {"_target_": "os.mkdir", "_args_": ["ran"]}
    for changed in [
        {"callbacks": {"x": call}},
        {"trainer": config["trainer"] | {"plugins": [call]}},
        {
            "trainer": config["trainer"]
            | {"plugins": "${oc.create:'{_target_: os.mkdir, path: ran}'}"}
        },
        {"hydra": {"callbacks": {"x": call}}},
    ]:
        (theirs / "config.yaml").write_text(yaml.safe_dump(config | changed))
        outcome = command("train", "rerun=theirs")
        assert outcome.status == ("hydra" not in changed)
        assert command("report", "theirs").status == 0
        assert not (tmp_path / "ran").exists()

    timer = "pytorch_lightning.callbacks.Timer"
    (theirs / "config.yaml").write_text(
        yaml.safe_dump(config | {"callbacks": {"x": {"_target_": timer}}})
    )
    assert f"callbacks.x._target_={timer}" in command("train", "rerun=theirs").err
    for again in (f"+callbacks.x._target_={timer}", "~callbacks.x"):
        assert command("train", "rerun=theirs", again).status == 0


def test_runs_in_the_same_second_get_their_own_folders(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(fresh_folder, [tmp_path / "12-00-00"] * 8))) == 8


def test_a_rerun_is_identical_or_names_what_changed(command, tiny, pairs_file, tmp_path):
    data = tmp_path / "wörter a=b.tsv"
    shutil.copy(pairs_file, data)
    job = [*tiny, "task=pairs", f"data.train={data.name}", "hydra.run.dir=first run"]
    assert command("train", *job).status == 0
    (tmp_path / "elsewhere").mkdir()
    os.chdir("elsewhere")
    assert "are identical" in command("train", "rerun=../first run").out
    [repeat] = (tmp_path / "elsewhere").glob("outputs/*/*")
    assert results(repeat) == results(tmp_path / "first run")

    os.chdir(tmp_path)
    data.write_text(data.read_text(encoding="utf-8").replace("t", "z"), encoding="utf-8")
    record = read(tmp_path / "first run/run.json")
    record["versions"]["torch"] = "1.0"
    (tmp_path / "first run/run.json").write_text(json.dumps(record))
    out = command("train", "rerun=first run").out
    for expected in ("differ from", f"{data.name} changed", "versions.torch was 1.0"):
        assert expected in out
    assert f"{data.name} has changed" in command("train", *job).err


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_run_resumes_to_the_same_result(command, script, small_job, tmp_path, stop):
    job = [*small_job, "trainer.max_epochs=25", "batch.tokens=16"]
    process = script("train", *job, "hydra.run.dir=killed")
    wait_for(tmp_path / "killed/resume.ckpt", process)
    process.send_signal(signal.SIGSTOP)
    assert "Another process" in command("train", *job, "hydra.run.dir=killed").err
    process.send_signal(stop)
    process.send_signal(signal.SIGCONT)
    assert process.wait() != 0
    assert not (tmp_path / "killed/metrics.json").exists()
    assert "Resuming" in command("train", *job, "hydra.run.dir=killed").err
    command("train", *job, "hydra.run.dir=whole")
    assert results(tmp_path / "killed") == results(tmp_path / "whole")


def test_a_full_disk_leaves_nothing_finished(command, script, small_job, finished_run, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    process = script("train", *small_job, "hydra.run.dir=run", preexec_fn=limit_file_size)
    err = process.communicate()[1]
    assert process.returncode == 1
    assert "Traceback" not in err
    assert not (tmp_path / "run/metrics.json").exists()
    assert command("train", *small_job, "hydra.run.dir=run").status == 0
    assert results(tmp_path / "run") == results(finished_run)
    assert not (tmp_path / "run/failure.txt").exists()


@pytest.mark.parametrize("model", ["aligned", "rules"])
def test_a_word_run_is_quiet_and_starts_without_unix_modules(script, tiny, tmp_path, model):
    (tmp_path / "resource.py").write_text("raise ImportError('as on Windows')")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    job = tiny if model == "aligned" else ["model=rules"]
    process = script("train", *job, python=["-X", "importtime"], env=environment)
    out, err = process.communicate()
    assert process.returncode == 0
    assert "Folder: outputs" in out
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in err.splitlines()}
    assert not imported & {"pycldf", "sacrebleu", "pooch"}
    assert ("pytorch_lightning" in imported) == (model != "rules")
    assert len([line for line in err.splitlines() if not line.startswith("import time")]) < 8


@pytest.mark.parametrize(
    "overrides",
    [
        "callbacks.dropout_schedule.shape=cosine augment.recombine=0.7 model.members=2",
        "callbacks=strict callbacks.early_stopping.patience=2 optimizer.name=muon model=attention",
        "+callbacks.stop={_target_:pytorch_lightning.callbacks.EarlyStopping,monitor:dev_loss,"
        "min_delta:9,patience:3} +trainer.accumulate_grad_batches=2",
    ],
)
def test_a_run_interrupted_in_every_epoch_equals_a_whole_one(
    command, small_job, tmp_path, monkeypatch, overrides
):
    from seq2seq.training.module import Seq2Seq

    job = [*small_job, "trainer.max_epochs=6", *overrides.split()]
    command("train", *job, "hydra.run.dir=whole")
    validate, scored = Seq2Seq.validation_step, []

    def interrupt_once(module, examples):
        scored.append(module.current_epoch)
        if scored.count(module.current_epoch) == 1:
            raise KeyboardInterrupt
        return validate(module, examples)

    monkeypatch.setattr(Seq2Seq, "validation_step", interrupt_once)
    statuses = [command("train", *job, "hydra.run.dir=cut").status for _ in range(7)]
    assert (statuses[:3], statuses[-1]) == ([130] * 3, 0)
    assert scored == sorted(2 * list(range(len(scored) // 2)))  # no saved epoch is done again
    assert results(tmp_path / "cut") == results(tmp_path / "whole")
