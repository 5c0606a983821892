import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.config.compose import compose


@pytest.mark.parametrize("name", ["nan", "no", "on", "001", "1e3", "true", "Ívrit", "Old Norse"])
def test_a_language_stays_text(command, name):
    shown = yaml.safe_load(
        command("train", f"source=[{name},x]", "-c", "job", f"target={name}").out
    )
    assert (shown["source"], shown["target"]) == ([name, "x"], name)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.text("aö1 =,:()[]#'\\~$", max_size=12))
def test_a_path_works_as_typed(text):
    assert compose([f"data.path=w/{text}.tsv"]).settings().data.path == f"w/{text}.tsv"


def test_languages_stay_text_in_an_experiment_and_in_its_sweep(command, tmp_path, pairs_file):
    rows = [f"c{n}\t{line}\t{line}" for n, line in enumerate(pairs_file.read_text().splitlines())]
    (tmp_path / "list.tsv").write_text("\n".join(["concept\tno\t001\tnan\tÍvrit", *rows]))
    (tmp_path / "my conf/experiment").mkdir(parents=True)
    (tmp_path / "my conf/experiment/mine.yaml").write_text(
        "# @package _global_\nsource: no\ndata: {path: list.tsv}\n"
        "hydra: {mode: MULTIRUN, sweeper: {params: {target: '001,nan,Ívrit'}}}"
    )
    job = ["--config-dir", "my conf", "experiment=mine", "model=rules", "hydra.sweep.dir=out"]
    assert command("train", *job).status == 0
    names = {path.parent.name for path in tmp_path.glob("out/*/metrics.json")}
    assert names == {f"no-{target}_rules_seed1" for target in ("001", "nan", "Ívrit")}


def test_a_mistake_in_an_experiment_of_ones_own(command, tmp_path):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/mine.yaml").write_text("# @package _global_\ntrainer: {max_epoch: 1}\n")
    status, _, err = command("train", "--config-dir", ".", "experiment=mine")
    assert (status, "Did you mean trainer.max_epochs" in err) == (1, True)


def test_a_value_can_refer_to_another():
    job = compose(["task=pairs", "data.train=${pair}/${set}.tsv", "pair=a-b", "+set=wörter"])
    assert job.settings().data.train == "a-b/wörter.tsv"


def test_hydras_own_flags_work(command, script):
    assert "recipe/words" in script("train", "--info", "defaults").communicate()[0]
    assert "hydra/launcher" in command("train", "--hydra-help").out
    assert "data.path" in command("languages", "--help").out


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("model.hiden_size=3", "model.hidden_size"),
        ("+model.layers=3", "model.layers"),
        ("max_epochs=3", "trainer.max_epochs"),
        ("modle=baseline", "model"),
        ("model=alined", "Did you mean aligned"),
        ("task=northeurlex", "Did you mean northeuralex"),
        ("experiment=slavik", "Did you mean slavic"),
        ("seed=one", "seed"),
        ("seed=null", "seed"),
        ("seed=-1", "seed"),
        ("seed=1,2", "-m"),
        ("pair=spa-ita,spa-por", "-m"),
        ("seed", "seed"),
        ("data=3", "data.path"),
        ("data=null", "data.path"),
        ("data.cognates_only=maybe", "boolean"),
        ("data.path=${nowhere}", "nowhere"),
        ("trainer.max_epochs=0", "trainer.max_epochs"),
        ("trainer.max_epochs=2.5", "integer"),
        ("trainer.accelerator=quantum", "trainer.accelerator"),
        ("model.hidden_size=-4", "model.hidden_size"),
        ("model.dropout=1.5", "model.dropout"),
        ("model.dropout=nan", "model.dropout"),
        ("model.cell=gur", "'gru' or 'lstm'"),
        ("decoding.beam_width=1000000", "decoding.beam_width"),
        ("hydra.run.dri=x", "hydra.run.dri"),
        ("rerun=nowhere", "nowhere"),
        ("source=spaa", "spa"),
        ("task=pairs data.train=missing.tsv", "missing.tsv"),
        ("decoding.length_penalty=1e9", "length_penalty"),
        ("callbacks.early_stopping.monitor=loss", "dev_loss"),
        ("+callbacks.mine.size=3", "callbacks.mine._target_"),
        ("trainer.fast_dev_run=true", "+trainer.fast_dev_run"),
        ("+ckpt_path=x.ckpt", "checkpoint="),
        ("+hydra=3", "hydra"),
        ("objective=accuracy", "no effect"),
        ("hydra.job.chdir=true", "chdir"),
        ("model=rules callbacks=strict", "no effect"),
        ("-m seed=1,2 hydra.sweep.dir=s/${seed}", "one folder"),
        ("+colour=red", "colour"),
        ("hydra/sweeper=optuna", "-m"),
        ("-m hydra/sweeper=optuna preset=best seed=1,2", "train_on_dev"),
        ("-m hydra/sweeper=optuna objective=accuracy seed=1,2", "maximize"),
        ("model=baseline model.cognate_weighting=false", "no effect with model.name=baseline"),
        ("model=rules trainer.max_epochs=3", "no effect"),
        ("model=rules preset=best", "no effect"),
        ("model=rules logger=csv", "no effect"),
        ("model=rules task=toy_reverse", "model=rules"),
        ("vectors.freeze=true", "vectors.path"),
        ("augment.max_sources=2", "no effect"),
        ("task=toy_reverse source=a target=b", "no effect with task=toy_reverse"),
        ("task=pairs data.train=a data.test=b data.fold=1", "data.fold"),
        ("pair=spa-ita source=spa target=por", "pair has no effect"),
        ("experiment=toy_reverse_lstm preset=fast", "preset=fast would have no effect"),
        ("-m seed=range(0)", "no value"),
        ("-m model=aligned,nope", "nope"),
        ("-m seed=1,2 model.dropout=7", "model.dropout"),
        ("-m seed=1,2 hydra/launcher=joblip", "joblib"),
    ],
)
def test_a_mistake_gets_one_message_and_no_folder(command, tmp_path, overrides, expected):
    status, out, err = command("train", *overrides.split())
    assert (status, out) == (1, "")
    assert expected in err
    assert err.count("Error: ") == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "argument", "status"),
    [("train", "--help", 0), ("train", "model.dropout=2", 1), ("predict", "top_k=0", 1)],
)
def test_help_and_mistakes_need_no_torch(script, name, argument, status):
    process = script(name, argument, python=["-X", "importtime"])
    out, err = process.communicate()
    assert process.returncode == status
    assert "torch" not in err
    assert "Traceback" not in err
    assert status or ("aligned" in out and "max_epochs" in out)


def test_a_typed_pair_wins_over_stored_languages(command, tmp_path):
    command("train", "model=rules", "source=spa", "target=por", "hydra.sweep.dir=first")
    command("train", "rerun=first", "pair=ita-spa", "hydra.run.dir=second")
    record = json.loads((tmp_path / "second/run.json").read_text())
    assert (record["source"], record["target"]) == ("ita", "spa")


@pytest.mark.parametrize("override", ["model=baseline", "rerun=somewhere"])
def test_predict_names_a_setting_that_belongs_to_training(command, override):
    status, _, err = command("predict", "checkpoint=x", override)
    assert (status, override.partition("=")[0] in err, "+" in err) == (1, True, False)


def test_an_experiment_answers_for_the_one_that_it_builds_on(command, tmp_path):
    (tmp_path / "experiment").mkdir()
    files = {"base": "model: {hidden_size: 8}", "mine": "defaults: [base, _self_]\nseed: 2"}
    for name, text in files.items():
        (tmp_path / f"experiment/{name}.yaml").write_text(f"# @package _global_\n{text}\n")
    status, _, err = command("train", "--config-dir", ".", "experiment=mine", "model=rules")
    assert (status, "model.hidden_size has no effect" in err) == (1, True)
