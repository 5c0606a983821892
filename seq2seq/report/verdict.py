"""The report's findings in a few sentences, under the questions that they answer."""

from collections.abc import Iterator

import pandas as pd

from seq2seq.report.analysis import Analysis

SETTINGS_SHOWN = 4
PAIRS_NAMED = 6
MIN_INFORMATION = 0.2  # bits per segment; languages that share only some loans stay below it


def findings(analysis: Analysis) -> dict[str, list[str]]:
    answers = {
        "Which pairs work?": list(_against_baselines(analysis)),
        "Which setting is better?": list(_between_settings(analysis)),
        "Is one direction easier?": list(_between_directions(analysis)),
    }
    return {question: sentences for question, sentences in answers.items() if sentences}


def _against_baselines(analysis: Analysis) -> Iterator[str]:
    for setting in analysis.settings[:SETTINGS_SHOWN]:
        results = analysis.results[analysis.results.setting == setting]
        results = results.sort_values("gain", ascending=False)
        if (works := results.copy_outcome == "better").any():
            most = results[works].iloc[0]
            where = f"{most.pair} ({most.gain:.0f}% fewer edits)"
            where = f"{_share(works)}, most on {where}" if len(results) > 1 else where
            others = "" if works.all() else f" Not on {_listed(results.pair[~works])}."
            yield f"{setting} significantly beats copying on {where}.{others}"
            yield from _hollow_gains(results[works])
        else:
            yield f"{setting} does not significantly beat copying on any pair."
        if len(outcomes := results.rules_outcome[results.rules_p.notna()]):
            yield _duel(setting, "the rules", outcomes)


def _hollow_gains(results: pd.DataFrame) -> Iterator[str]:
    """A model beats copying between unrelated languages too, which must not pass for kinship."""
    if "information" in results and (hollow := results.information < MIN_INFORMATION).any():
        yield (
            f"But on {_listed(results.pair[hollow])} the source tells it next to nothing (under "
            f"{MIN_INFORMATION} bits a segment), and it gains by writing typical target words."
        )


def _between_settings(analysis: Analysis) -> Iterator[str]:
    """How the first setting fares on the test items against each of the next."""
    first, *rivals = analysis.settings[:SETTINGS_SHOWN]
    if analysis.results.ranked.any():
        yield f"{first} leads on the dev words."
    elif analysis.results.pair.duplicated().any():
        yield "No setting is called best: that takes dev scores for all, on the same words."
    if len(duels := analysis.comparisons):
        for rival in rivals:
            ahead = duels.distance_outcome[(duels.setting == first) & (duels.against == rival)]
            behind = duels.distance_outcome[(duels.setting == rival) & (duels.against == first)]
            outcomes = pd.concat([ahead, behind.replace({"better": "worse", "worse": "better"})])
            if len(outcomes):
                yield _duel(first, rival, outcomes)


def _between_directions(analysis: Analysis) -> Iterator[str]:
    for setting in analysis.settings[:SETTINGS_SHOWN] if len(analysis.directions) else []:
        for name, unit in (("distance", "edit distance"), ("bits", "bits")):
            tests = analysis.directions.dropna(subset=f"{name}_p").query("setting == @setting")
            differs = (outcomes := tests[f"{name}_outcome"]) != "unclear"
            if differs.any():
                easier = _listed(tests.pair.where(outcomes == "better", tests.back)[differs])
                yield f"{setting}, in {unit}: on {_share(differs)}. Significantly easier: {easier}."
            elif len(tests):
                yield f"{setting}, in {unit}: no pair's directions differ significantly."


def _duel(first: str, second: str, outcomes: pd.Series) -> str:
    if (outcomes == "unclear").all():
        return f"{first} and {second} do not differ significantly on any pair."
    if not (outcomes == "better").any():
        return f"{first} is significantly worse than {second} on {_share(outcomes == 'worse')}."
    better, worse = _share(outcomes == "better"), (outcomes == "worse").sum() or "none"
    return f"{first} is significantly better than {second} on {better}, and worse on {worse}."


def _share(chosen: pd.Series) -> str:
    return f"{chosen.sum():,} of {len(chosen):,} {'pair' if len(chosen) == 1 else 'pairs'}"


def _listed(pairs: pd.Series) -> str:
    rest = [f"and {len(pairs) - PAIRS_NAMED:,} more"] if len(pairs) > PAIRS_NAMED else []
    return ", ".join([*pairs.head(PAIRS_NAMED), *rest])
