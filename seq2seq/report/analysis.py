"""Jobs pooled by pair and setting, and the tests between them, whose unit is the test item."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from seq2seq.config.keys import Plain
from seq2seq.evaluation import significance
from seq2seq.report import answers
from seq2seq.report.jobs import Jobs
from seq2seq.report.measures import derive

KEY = ["pair", "setting"]
MAX_SETTINGS_ALL_AGAINST_ALL = 8  # with more, each is compared with the first alone


class Analysis:
    """`results` has a row per pair and setting; a pair that is `ranked` has its best one first."""

    def __init__(self, jobs: Jobs) -> None:
        scored = jobs.labels.join(jobs.scores["count"])[jobs.labels.scored.astype(bool)]
        results = _rank(_average(scored, jobs.scores))
        self.settings = _order_settings(results)
        repeats: dict[tuple[str, str], list[Plain]] = {}
        for job in scored[[*KEY, "folder", "count", "characters"]].to_dict("records"):
            repeats.setdefault((job["pair"], job["setting"]), []).append(job)
        by_languages: dict[frozenset[str], list[Plain]] = {}
        for result in results[[*KEY, "source", "target", "model", "test_data"]].to_dict("records"):
            languages = frozenset([result["source"], result["target"]])
            by_languages.setdefault(languages, []).append(result)
        baselines: list[Plain] = []
        comparisons: list[Plain] = []
        directions: list[Plain] = []
        for group in by_languages.values():  # only their answers are in memory
            group = [x | {"answers": answers.pool(repeats[x["pair"], x["setting"]])} for x in group]
            baselines += map(_against_baselines, group)
            comparisons += _compare_settings(group)
            directions += _compare_directions(group)
        self.results = _judge(results.merge(pd.DataFrame(baselines), on=KEY), ["copy", "rules"])
        sizes = results.pair.value_counts()
        possible = int((sizes * (sizes - 1)).sum()) // 2
        self.comparisons = _judge(pd.DataFrame(comparisons), ["distance"], possible)
        self.directions = _judge(pd.DataFrame(directions), ["distance", "bits"])


def _average(jobs: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Each result's mean scores and their `_spread`, beside the labels of its first `job`."""
    groups = scores.select_dtypes("number").loc[jobs.index].groupby([jobs.pair, jobs.setting])
    means = derive(groups.mean()).join(groups.std().add_suffix("_spread"))
    first = jobs.drop(columns="count").assign(job=jobs.index).drop_duplicates(KEY)
    return first.join(means, on=KEY).join(groups.size().rename("runs"), on=KEY)


def _rank(results: pd.DataFrame) -> pd.DataFrame:
    """Order a pair's settings by dev, if all have dev scores, and on the same words."""
    dev = results.reindex(columns=["dev_edit_distance", "dev_count", "dev_copy_edit_distance"])
    scored = dev.dev_edit_distance.notna().groupby(results.pair)
    sets = dev.iloc[:, 1:].round(9).groupby(results.pair).transform("nunique").max(axis=1)
    ranked = scored.transform("all") & (scored.transform("size") > 1) & (sets <= 1)
    results = results.assign(ranked=ranked, order=dev.dev_edit_distance.where(ranked))
    return results.sort_values(["pair", "order", "job"], ignore_index=True)


def _order_settings(results: pd.DataFrame) -> list[str]:
    """By how many others they lead on dev, less how many they trail, over all pairs."""
    by_pair = results.groupby("pair").order
    lead = (by_pair.rank(ascending=False) - by_pair.rank()).groupby(results.setting, sort=False)
    return list(lead.sum(min_count=1).sort_values(ascending=False, kind="stable").index)


def _test(name: str, first: Any, second: Any, weights: np.ndarray) -> Plain:
    differences = np.asarray(first) - np.asarray(second)
    if not np.isfinite(differences).all():
        return {}
    mean, p_value = significance.paired_test(differences, weights)
    return {f"{name}_difference": mean, f"{name}_p": p_value}


def _against_baselines(result: Plain) -> Plain:
    items, row = result["answers"], {key: result[key] for key in KEY}
    if items.empty:
        return row | {"items": np.nan, "low": np.nan, "high": np.nan}
    distances, weights = items.edit_distance.to_numpy(), answers.weights(items)
    row["low"], row["high"] = significance.bootstrap_interval(distances, weights)
    for baseline in {"copy", "rules"} - {result["model"]}:
        row |= _test(baseline, distances, items[f"{baseline}_edit_distance"], weights)
    return row | {"items": len(items)}


def _compare_settings(group: list[Plain]) -> Iterator[Plain]:
    for pair in dict.fromkeys(result["pair"] for result in group):
        results = [result for result in group if result["pair"] == pair]
        duels = list(combinations(results, 2))
        few = len(results) <= MAX_SETTINGS_ALL_AGAINST_ALL
        for first, second in duels if few else duels[: len(results) - 1]:
            same_file = first["test_data"] == second["test_data"]
            if len(both := answers.same_items(first["answers"], second["answers"], same_file)):
                row = {"pair": pair, "setting": first["setting"], "against": second["setting"]}
                sides = both.edit_distance, both.edit_distance_other
                yield row | {"items": len(both)} | _test("distance", *sides, answers.weights(both))


def _compare_directions(group: list[Plain]) -> Iterator[Plain]:
    seen: dict[str, Plain] = {}
    for back in group:
        forth = seen.setdefault(back["setting"], back)
        if (
            forth is back
            or (both := answers.same_concepts(forth["answers"], back["answers"])).empty
        ):
            continue
        row = {"pair": forth["pair"], "back": back["pair"], "setting": back["setting"]}
        row |= {"items": len(both), "copy": both.copy_edit_distance.mean()}
        distances = both.edit_distance, both.edit_distance_other
        bits = (
            answers.bits_per_segment(both.target_log_probability, both.segments),
            answers.bits_per_segment(both.target_log_probability_other, both.segments_other),
        )
        for name, (first, second) in (("distance", distances), ("bits", bits)):
            row |= {name: first.mean(), f"{name}_back": second.mean()}
            row |= _test(name, first, second, np.ones(len(both)))
        yield row


def _judge(table: pd.DataFrame, tests: list[str], family_size: int = 0) -> pd.DataFrame:
    """Correct each kind of test's p-values, and say whether its first side is better or worse."""
    for name in tests:
        mean, p_value = f"{name}_difference", f"{name}_p"
        table = table.reindex(columns=table.columns.union([mean, p_value], sort=False))
        done = table[p_value].dropna()
        table.loc[done.index, p_value] = significance.holm(list(done), family_size or len(done))
        significant = table[p_value] < significance.SIGNIFICANCE_LEVEL
        outcomes = [significant & (table[mean] < 0), significant]
        table[f"{name}_outcome"] = np.select(outcomes, ["better", "worse"], "unclear")
    return table
