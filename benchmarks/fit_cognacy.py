"""Fit seq2seq/evaluation/cognacy.json to experts' judgements of the tuning languages."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from expert_cognates import JudgedPairs, judged_pairs, northeuralex_pairs
from measuring import option_parser
from rapidfuzz.distance import Levenshtein
from scipy.special import expit

from seq2seq.evaluation import cognacy
from seq2seq.evaluation.cognacy import CLASSES, PLACES, Cognacy, Side

START = {
    **{"same_letter": 0.5, "regular_consonant": 0.9, "regular_vowel": 0.6, "smoothing": 5.0},
    **{"skip": -1.0, "skip_vowel": 0.4, "skip_weak": 0.7, "fade": 0.04},
    **{"before": -0.5, "inside_morpheme": -2.5, "after": -0.25},
    **{"chains": 0.6, "share": 0.4, "length": -0.9, "unequal_length": 0.5, "bias": 1.5},
}
UNRELATED = ["eus-tur", "kor-fin", "deu-tam", "arb-hun", "ell-ain", "kat-sme", "niv-lit", "ava-cym"]
UPPER = np.triu_indices(len(CLASSES))
COGNATE_WEIGHT = 1.25  # experts know cognates that no longer sound alike; this restores the share
LONGEST_MOVE = 0.4
PENALTY, DAMPING, STEPS, FOLDS = 20.0, 50.0, 10, 4


def in_unknown_script(lists: list[JudgedPairs]) -> Iterator[JudgedPairs]:
    for judged in lists:
        pairs = [(tuple(str(int.from_bytes(s.encode())) for s in a), b) for a, b in judged.pairs]
        yield judged._replace(pairs=pairs)


def unrelated(data: Path) -> Iterator[JudgedPairs]:
    """Short and long lists from two families, without the look-alikes, which are mostly loans."""
    for name in UNRELATED:
        pairs = northeuralex_pairs(data, *name.split("-"))
        pairs = [pair for pair in pairs if Levenshtein.normalized_distance(*pair) > 0.5]
        for part in (pairs, pairs[:170]):
            yield JudgedPairs("unrelated", name, [], part, [False] * len(part))


def as_weights(values: np.ndarray) -> dict:
    likeness = np.zeros((len(CLASSES), len(CLASSES)))
    likeness[UPPER] = likeness.T[UPPER] = values[len(START) :]
    table = dict(zip(CLASSES, likeness.tolist(), strict=True))
    return dict(zip(START, values[: len(START)].tolist(), strict=True)) | {"likeness": table}


def odds_and_slopes(pairs: list, fold: int, weights: dict) -> tuple[np.ndarray, np.ndarray]:
    """A fold's log odds by a judge of the other folds, and how they move with each weight."""
    judge = Cognacy.learn([pair for n, pair in enumerate(pairs) if n % FOLDS != fold], weights)
    sources, targets = zip(*pairs[fold::FOLDS], strict=True)
    source, target = Side(sources, judge.sources), Side(targets, judge.targets)
    odds, links = judge.weigh(source, target)
    nudged = (replace(judge, weights=weights | {name: weights[name] + 1e-4}) for name in START)
    scalars = [(each.weigh(source, target)[0] - odds) / 1e-4 for each in nudged]
    links *= weights["chains"] * np.exp(-weights["fade"] * PLACES)
    table = source.classes[source.symbols].swapaxes(1, 2) @ links @ target.classes[target.symbols]
    table += table.swapaxes(1, 2) * (1 - np.eye(len(CLASSES)))
    return odds, np.column_stack([*scalars, table[:, *UPPER]])


def main() -> None:
    data = option_parser(__doc__).parse_args().data
    lists = list(judged_pairs(data / "cldf", "tuning"))
    lists += [*in_unknown_script(lists[:120:8]), *unrelated(data)]
    likeness = np.diag([-0.8 if name == "any" else 0.3 for name in CLASSES])
    values = start = np.array([*START.values(), *likeness[UPPER]])
    penalty = PENALTY * (np.arange(len(values)) >= len(START))
    for step in range(STEPS):  # Newton's method on the penalised log loss
        gradient, curvature, agreement = penalty * (start - values), np.diag(penalty + DAMPING), []
        for judged, fold in product(lists, range(FOLDS)):
            odds, slopes = odds_and_slopes(judged.pairs, fold, as_weights(values))
            truth = np.array(judged.cognate[fold::FOLDS])
            chances, weight = expit(odds), np.where(truth, COGNATE_WEIGHT, 1)
            gradient += (weight * (truth - chances)) @ slopes
            curvature += slopes.T * (weight * chances * (1 - chances)) @ slopes
            agreement.append(np.mean((odds > 0) == truth))
        move = np.linalg.solve(curvature, gradient)
        values = values + move * min(0.6, LONGEST_MOVE / abs(move).max())
        print(f"step {step}: agreement {np.mean(agreement):.4f}", flush=True)
        text = json.dumps(as_weights(values.round(2))).replace(', "', ',\n"')
        Path(cognacy.__file__).with_suffix(".json").write_text(text + "\n")


if __name__ == "__main__":
    main()
