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

from seq2seq.data.examples import Word
from seq2seq.evaluation import cognacy
from seq2seq.evaluation.cognacy import CLASSES, FADE, Cognacy, PaddedWords

START = {
    **{"same_unknown": 1.0, "regularity": 0.7, "smoothing": 4.0},
    **{"skip": -0.8, "before": -0.4, "inside_morpheme": -2.0, "after": -0.25},
    **{"chains": 0.9, "share": 0.35, "length": -1.2, "unequal_length": 1.0, "bias": 1.8},
}
UNRELATED = ["eus-tur", "kor-fin", "deu-tam", "arb-hun", "ell-ain", "kat-sme", "niv-lit", "ava-cym"]
UPPER = np.triu_indices(len(CLASSES))
LONGEST_MOVE = 0.4
PENALTY, DAMPING, STEPS, FOLDS = 30.0, 50.0, 7, 4


def in_unknown_script(lists: list[JudgedPairs]) -> Iterator[JudgedPairs]:
    """The lists with symbols that are no IPA: in their sources, or in all their words."""

    def hide(word: Word) -> Word:
        return tuple(str(int.from_bytes(segment.encode())) for segment in word)

    for index, judged in enumerate(lists):
        pairs = [(hide(a), hide(b) if index % 2 else b) for a, b in judged.pairs]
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
    source, target = PaddedWords(sources, judge.sources), PaddedWords(targets, judge.targets)
    odds, links = judge.weigh(source, target)
    nudged = (replace(judge, weights=weights | {name: weights[name] + 1e-4}) for name in START)
    scalars = [(each.weigh(source, target)[0] - odds) / 1e-4 for each in nudged]
    links *= weights["chains"] * FADE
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
            # Rare cognates weigh more, or distant relatives would get far too few.
            rarity = np.clip(1 / max(np.mean(judged.cognate), 0.1) - 1, 1, None)
            chances, weight = expit(odds), np.where(truth, rarity**0.3, 1)
            gradient += (weight * (truth - chances)) @ slopes
            curvature += slopes.T * (weight * chances * (1 - chances)) @ slopes
            agreement.append(np.mean((odds > 0) == truth))
        move = np.linalg.solve(curvature, gradient)
        values = values + move * min(0.7, LONGEST_MOVE / abs(move).max())
        print(f"step {step}: agreement {np.mean(agreement):.4f}", flush=True)
        text = json.dumps(as_weights(values.round(3))).replace(', "', ',\n"')
        Path(cognacy.__file__).with_suffix(".json").write_text(text + "\n")


if __name__ == "__main__":
    main()
