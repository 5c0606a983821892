import json
import math
import random
from statistics import fmean

import pytest
import yaml
from rapidfuzz.distance import Levenshtein

LAW_COLUMNS = "source target rule condition count out_of examples exceptions".split()  # noqa: SIM905


def write_tsv(path, rows):
    lines = [rows[0], *(row.values() for row in rows)]
    path.write_text("".join("\t".join(map(str, line)) + "\n" for line in lines), encoding="utf-8")


def answer(concept, source, target, prediction, **more):
    """A row of predictions.tsv. Each edit costs the gold word one bit more."""
    distance = Levenshtein.distance(prediction.split(), target.split())
    return {
        "source": source,
        "target": target,
        "prediction": prediction,
        "edit_distance": distance,
        "copy_edit_distance": Levenshtein.distance(source.split(), target.split()),
        "errors": "substitution" if distance else "",
        "concept": concept,
        "target_log_probability": -(1 + distance) * math.log(2),
        "golds": 1,
    } | more


def make_answers(name, count, symbols, skill, luck):
    """Words in which d becomes t, right in the share `skill`. A name always has the same words."""
    generator = random.Random(name)
    right = random.Random(luck).sample(range(count), round(skill * count))
    for index in range(count):
        rest = " ".join(generator.choices(symbols, k=4))
        prediction = f"{'t' if index in right else 'd'} {rest}"
        yield answer(f"{name}{index}", f"d {rest}", f"t {rest}", prediction)


@pytest.fixture(name="answer")
def answer_fixture():
    return answer


@pytest.fixture
def write_laws():
    def write(folder, *laws):
        languages = {"source_language": "a", "target_language": "b"}
        rows = [dict(zip(LAW_COLUMNS, (*law, 9, 9, "", ""), strict=True)) for law in laws]
        write_tsv(folder / "correspondences.tsv", [row | languages for row in rows])

    return write


@pytest.fixture
def make_job(tmp_path, write_laws):
    """Write a finished job whose model gets the share `skill` of its words right, else copies."""
    folders = []

    def make(source="deu", target="nld", model="aligned", skill=0.8, seed=1, **options):
        folder = tmp_path / str(len(folders))
        folder.mkdir()
        folders.append(folder)
        data = options.get("data", {})
        config = {"task": "wordlist", "source": source, "target": target, "seed": seed}
        config |= {"data": data, "model": {"name": model, **options.get("settings", {})}}
        config |= options.get("config", {})
        (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
        record = {"source": source, "target": target, "overrides": options.get("overrides", [])}
        (folder / "run.json").write_text(json.dumps(record | options.get("record", {})))

        symbols, luck = options.get("symbols", ["a", "n", "t͡s", "ʊ"]), options.get("luck", seed)
        rows = options.get("rows") or list(
            make_answers(f"fold{data.get('fold')}-", 40, symbols, skill, luck)
        )
        write_tsv(folder / "predictions.tsv", rows)
        test = {name: fmean(row[name] for row in rows) for name in rows[0] if "distance" in name}
        test |= {"count": len(rows), "normalized_edit_distance": test["edit_distance"] / 5}
        test |= {"substitutions": sum(row["edit_distance"] for row in rows)}
        metrics = {"test": test | options.get("scores", {}), "seconds": 1.5}
        if "dev" in options:
            metrics["dev"] = {"count": 9, "edit_distance": options["dev"], "copy_edit_distance": 1}
            metrics["dev"] |= options.get("dev_scores", {})
        (folder / "metrics.json").write_text(json.dumps(metrics))
        history = [{"epoch": n, "train_loss": 2 / n, "dev_loss": ""} for n in range(1, 9)]
        write_tsv(folder / "history.tsv", history)
        write_laws(folder, ("d", "t", "d > t / #_", "at the start"))
        return folder

    return make
