import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq import config


@pytest.mark.parametrize("name", ["nan", "no", "on", "001", "1e3", "true", "Ívrit", "Old Norse"])
def test_a_language_stays_text(command, name):
    shown = yaml.safe_load(
        command("train", f"source=[{name},x]", f"target={name}", "-c", "job").out
    )
    assert (shown["source"], shown["target"]) == ([name, "x"], name)
    assert config.sweep_axes([f"source={name},x"], multirun=True) == {"source": [name, "x"]}


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.text("aö1 =,:()[]#'\\~$", max_size=12))
def test_a_path_works_as_typed(text):
    assert config.compose([f"data.path=w/{text}.tsv"])["data"]["path"] == f"w/{text}.tsv"
    assert str(config.output_folder([f"hydra.run.dir=w/{text}x"], "run")[0]) == f"w/{text}x"


def test_a_language_stays_text_in_an_experiment_of_ones_own(command, tmp_path):
    (tmp_path / "my conf/experiment").mkdir(parents=True)
    (tmp_path / "my conf/experiment/mine.yaml").write_text(
        "# @package _global_\nsource: no\ntarget: 001\nseed: 7\n"
    )
    out = command("train", "--config-dir", "my conf", "experiment=mine", "--cfg", "job").out
    shown = yaml.safe_load(out)
    assert (shown["source"], shown["target"], shown["seed"]) == ("no", "001", 7)


def test_a_mistake_in_an_experiment_of_ones_own(command, tmp_path):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/mine.yaml").write_text("# @package _global_\ntrainer: {max_epoch: 1}\n")
    status, _, err = command("train", "--config-dir", ".", "experiment=mine")
    assert (status, "Did you mean trainer.max_epochs" in err) == (1, True)


def test_a_value_can_refer_to_another():
    job = config.compose(["task=pairs", "data.train=${pair}/train.tsv", "pair=a-b"])
    assert job["data"]["train"] == "a-b/train.tsv"


def test_sweep_syntax():
    axes = config.sweep_axes(["source=[a,b],'c,d'", "seed=range(1,4)", "data.path=x,y"], True)
    assert axes == {"source": ["[a,b]", "'c,d'"], "seed": ["1", "2", "3"], "data.path": ["x", "y"]}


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
        ("seed", "KEY=VALUE"),
        ("data=3", "data.path"),
        ("data=null", "data.path"),
        ("data.cognates_only=maybe", "true or false"),
        ("data.path=${nowhere}", "nowhere"),
        ("trainer.max_epochs=0", "trainer.max_epochs"),
        ("trainer.max_epochs=2.5", "whole number"),
        ("trainer.accelerator=quantum", "trainer.accelerator"),
        ("model.hidden_size=-4", "model.hidden_size"),
        ("model.dropout=1.5", "model.dropout"),
        ("model.dropout=nan", "model.dropout"),
        ("model.cell=gur", "Did you mean gru"),
        ("decoding.beam_width=1000000", "decoding.beam_width"),
        ("hydra.run.dri=x", "hydra.run.dri"),
        ("rerun=nowhere", "nowhere"),
        ("source=spaa", "spa"),
        ("task=pairs data.train=missing.tsv", "missing.tsv"),
        ("decoding.length_penalty=1e9", "length_penalty"),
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


def test_a_typed_pair_wins_over_stored_languages(tmp_path):
    stored = config.compose(["source=spa", "target=por"])
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(stored))
    job = config.compose([f"rerun={tmp_path}", "pair=ita-spa"])
    assert (job["pair"], job["source"], job["target"]) == ("ita-spa", None, None)
    axes = config.sweep_axes(["experiment=slavic", "pair=ces-slk"], multirun=False)
    assert axes == {"experiment": ["slavic"], "pair": ["ces-slk"]}


@pytest.mark.parametrize("kind", ["run", "sweep"])
def test_a_typed_folder_is_never_ignored(kind):
    both = ["hydra.run.dir=run", "hydra.sweep.dir=sweep"]
    for typed, expected in [(both[:1], "run"), (both[1:], "sweep"), (both, kind)]:
        assert config.output_folder(typed, kind)[0].name == expected


@pytest.mark.parametrize("override", ["model=baseline", "rerun=somewhere"])
def test_predict_names_a_setting_that_belongs_to_training(command, override):
    status, _, err = command("predict", "checkpoint=x", override)
    assert (status, override.partition("=")[0] in err, "+" in err) == (1, True, False)
