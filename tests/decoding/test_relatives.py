"""Several sources: which of them are read, and reranking by how well a candidate predicts them."""

from functools import cache
from math import exp
from random import Random
from statistics import fmean

import pytest
import yaml
from rapidfuzz.distance.Levenshtein import distance

import seq2seq
from seq2seq import cli
from seq2seq.errors import InputError
from seq2seq.model.laws.predictor import SoundLaws

SHIFTS = {"north": {"p": "f"}, "south": {"t": "d", "a": "o"}, "west": {"k": "x", "i": "e"}}


def word(random):
    return [random.choice(sounds) for _ in range(2) for sounds in ("ptkmns", "aiu")]


def daughters(ancestor):
    return {name: [laws.get(it, it) for it in ancestor] for name, laws in SHIFTS.items()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reconstruction")


@pytest.fixture(scope="module")
def reconstruction(folder, tiny):
    random = Random(0)
    lines = ["\t".join(["COGID", "proto", *SHIFTS])]
    for number in range(60):
        ancestor = word(random)
        cells = [["?"] if number < 3 else ancestor, *daughters(ancestor).values()]
        lines.append("\t".join([str(number + 1), *map(" ".join, cells)]))
    (folder / "table.tsv").write_text("\n".join(lines), encoding="utf-8")
    data = ["task=cognates", f"data.train={folder / 'table.tsv'}", "model.mirror=false"]
    cli.train([*tiny, *data, "decoding.reflex_weight=2", f"hydra.run.dir={folder / 'run'}"])
    return seq2seq.load(folder / "run" / "model.ckpt")


def test_candidates_are_ranked_by_the_sound_laws_to_and_from_the_daughters(reconstruction):
    @cache
    def laws(source, target):
        source, target = map(reconstruction.source_languages.index, (source, target))
        rows = [row for row in reconstruction.judge.rows if source in row and target in row]
        return SoundLaws.fit([(row[source], row[target]) for row in rows])

    def merit(candidate, log_probability, row):
        scores = [
            2 * laws("proto", name).log_probabilities([(tuple(candidate), tuple(reflex))])[0]
            + 0.2 * laws(name, "proto").log_probabilities([(tuple(reflex), tuple(candidate))])[0]
            for name, reflex in row.items()
        ]
        return log_probability + fmean(scores)

    rows = [daughters(word(Random(seed))) for seed in range(3)]
    rows.append({"west": rows[0]["west"]})
    options = {"top_k": 8, "language": "proto"}
    plain = seq2seq.predict(reconstruction, rows, rerank=False, **options)
    reranked = seq2seq.predict(reconstruction, rows, rerank=True, **options)
    assert reranked != plain
    for row, before, after in zip(rows, plain, reranked, strict=True):
        assert after == sorted(before, key=lambda each: -merit(*each, row))


def test_those_laws_know_no_dev_row(reconstruction, folder):
    lines = (folder / "table.tsv").read_text(encoding="utf-8").splitlines()[1:]
    assert len({line.partition("\t")[2] for line in lines}) > len(reconstruction.judge.rows)


def test_of_several_sources_the_first_candidate_has_the_fewest_expected_edits(tiny):
    random = Random(0)
    targets = [word(random) for _ in range(60)]
    plain_network = ["model.mirror=false", "decoding.laws_weight=0", "decoding.reflex_weight=0"]
    model = seq2seq.train_seq2seq(
        list(map(daughters, targets[20:])), targets[20:], [*tiny, *plain_network]
    )
    rows = [{name: word(random) for name in SHIFTS} for _ in range(20)]  # which leave it in doubt
    plain, reranked = (seq2seq.predict(model, rows, 8, rerank=it) for it in (False, True))
    assert plain != reranked
    for before, after in zip(plain, reranked, strict=True):
        risks = [sum(exp(p) * distance(it, other) for other, p in before) for it, _ in after]
        assert risks[0] == pytest.approx(min(risks))
        assert after[1:] == [each for each in before if each != after[0]]


def test_confidences_follow_that_order(reconstruction):
    rows = [daughters(word(Random(seed))) for seed in range(5)]
    for found in seq2seq.predict(reconstruction, rows, 8, "proto", confidence=True):
        confidences = [confidence for *_, confidence in found]
        assert confidences == sorted(confidences, reverse=True)
        assert 0 < sum(confidences) <= 1 + 1e-9


def test_the_one_relative_among_forty_sources_is_found(tmp_path):
    random = Random(0)
    targets = [word(random) for _ in range(130)]
    rows = [{f"far{n}": word(random) for n in range(39)} for _ in targets]
    rows = [row | {"kin": daughters(it)["north"]} for row, it in zip(rows, targets, strict=True)]
    overrides = ["trainer=cpu", "model.members=1", "model.mirror=false", "trainer.max_epochs=8"]
    seq2seq.train_seq2seq(rows[20:], targets[20:], overrides).save(tmp_path / "model.ckpt")
    model = seq2seq.load(tmp_path / "model.ckpt")
    assert (
        seq2seq.evaluate(seq2seq.predict(model, rows[:20]), targets[:20], rows[:20]).accuracy > 0.8
    )
    # Where the closest languages lack a word, even the farthest is read.
    assert all(seq2seq.predict(model, [{name: targets[0]} for name in rows[0]]))


def test_a_word_is_no_source_of_itself(reconstruction):
    ancestors = [word(Random(seed)) for seed in range(3)]
    rows = list(map(daughters, ancestors))
    whole = [row | {"proto": it} for row, it in zip(rows, ancestors, strict=True)]
    scores = [seq2seq.score(reconstruction, it, ancestors, "proto") for it in (rows, whole)]
    found = [seq2seq.predict(reconstruction, it, 3, "proto") for it in (rows, whole)]
    assert (scores[0], found[0]) == (scores[1], found[1])


def test_a_table_of_daughters_gets_its_ancestors(reconstruction, command):
    reconstruction.save("model.ckpt")
    table = "north\tsouth\twest\nf a t i\tp o d i\tp a t e\n\tk o m i\tx a m e\n?\tm o\tm a\n"
    status, out, err = command("predict", "checkpoint=model.ckpt", stdin=table)
    lines = [line.split("\t") for line in out.splitlines()[1:]]
    assert (status, err, [cells[-1] for cells in lines]) == (0, "", ["proto", "proto", "north"])
    row = {"south": "k o m i", "west": "x a m e"}
    assert seq2seq.predict(reconstruction, [row]) == [lines[1][2].split()]


@pytest.mark.parametrize("width", [1, 2, 8])
def test_candidates_beyond_the_beam_share_the_confidence_that_is_left(
    reconstruction, monkeypatch, width
):
    monkeypatch.setattr(reconstruction, "sharpness", 0.2)
    rows = [daughters(word(Random(seed))) for seed in range(3)]
    options = {"language": "proto", "confidence": True, "beam_width": width}
    firsts = seq2seq.predict(reconstruction, rows, 1, **options)
    for [first], found in zip(
        firsts, seq2seq.predict(reconstruction, rows, 30, **options), strict=True
    ):
        assert (found[0], len(found)) == (first, 30)
        assert sum(confidence for *_, confidence in found) <= 1 + 1e-9


def test_an_earlier_releases_model_is_scored_without_reflexes(
    reconstruction, folder, command, monkeypatch, tmp_path
):
    for key in ("reflex_weight", "laws_weight"):
        monkeypatch.delitem(reconstruction.decoding, key)
    reconstruction.save("old.ckpt")
    job = ["task=cognates", f"data.train={folder / 'table.tsv'}", "checkpoint=old.ckpt"]
    plain = ["trainer.max_epochs=0", "decoding=beam", "hydra.run.dir=run"]
    assert command("train", *job, *plain).status == 0
    config = yaml.safe_load((tmp_path / "run/config.yaml").read_bytes())
    assert config["decoding"]["reflex_weight"] == 0
    status, _, err = command("train", *job, "trainer.max_epochs=0", "decoding.reflex_weight=2")
    assert (status, "keeps no training words" in err) == (1, True)


@pytest.mark.parametrize(
    "settings",
    [
        "decoding.beam_width=1 decoding.reflex_weight=1",
        "decoding=greedy decoding.rerank=true",
        "decoding.reflex_weight=0 decoding.laws_weight=0 decoding.rerank=true",  # and no mirror
    ],
)
def test_reranking_that_could_change_nothing_is_refused(reconstruction, folder, command, settings):
    job = [f"data.train={folder / 'table.tsv'}", f"checkpoint={folder / 'run/model.ckpt'}"]
    job += ["task=cognates", "trainer.max_epochs=0"]
    status, _, err = command("train", *job, *settings.split())
    assert (status, "has no effect" in err) == (1, True)


def test_one_hypothesis_is_not_reranked(reconstruction):
    with pytest.raises(InputError, match="beam of 1"):
        seq2seq.predict(reconstruction, [{"west": "m a"}], rerank=True, beam_width=1)


def test_the_closest_source_stays_so_under_a_new_target_name_and_after_fine_tuning(tiny, tmp_path):
    random = Random(0)
    targets = [word(random) for _ in range(30)]
    rows = [{"a": word(random), "b": word(random), "kin": it} for it in targets]
    overrides = [*tiny, "vocabulary.most_sources=1"]
    seq2seq.train_seq2seq(rows, targets, overrides).save(path := tmp_path / "model.ckpt")
    renamed = seq2seq.load(path)
    renamed.rename(["a", "b", "kin"], ["other"])
    others = [{"b": row["b"], "c": word(random)} for row in rows]
    tuned = seq2seq.train_seq2seq(others, targets, [*overrides, f"checkpoint={path}"])
    both, kin = ([{name: rows[0][name] for name in names}] for names in (["a", "kin"], ["kin"]))
    for model in (renamed, tuned):
        assert seq2seq.score(model, both, targets[:1]) == seq2seq.score(model, kin, targets[:1])
