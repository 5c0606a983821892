"""The scores of the SIGTYP 2022 shared task on reflex prediction, for one target language."""

from collections import Counter
from collections.abc import Sequence

from seq2seq.data.examples import Word
from seq2seq.evaluation.edits import GAP, Column
from seq2seq.evaluation.metrics import Match


def sigtyp_scores(matches: Sequence[Match]) -> dict[str, float]:
    """The task's edit distance counts differing columns, which can exceed the fewest edits."""
    columns = [column for each in matches for column in _needleman_wunsch(each.gold, each.word)]
    precision = _b_cubed([(predicted, gold) for gold, predicted in columns])
    recall = _b_cubed(columns)
    return {
        "sigtyp_edit_distance": sum(one != other for one, other in columns) / len(matches),
        "b_cubed_f": 2 * precision * recall / (precision + recall),
    }


def _b_cubed(columns: list[Column]) -> float:
    """The chance that two columns with the same first symbol also have the same second one."""
    firsts = Counter(first for first, _ in columns)
    agreeing = sum(count**2 / firsts[first] for (first, _), count in Counter(columns).items())
    return agreeing / len(columns)


def _needleman_wunsch(gold: Word, predicted: Word) -> list[Column]:
    """Align with +1 for a match and -1 for all else. Ties fall as in the task's published tables,
    whose scorer was given the solution first."""
    best: dict[tuple[int, int], tuple[int, Column]] = {(0, 0): (0, (GAP, GAP))}
    for row, one in enumerate((GAP, *gold)):
        for place, other in enumerate((GAP, *predicted)):
            moves = [
                ((row, place - 1), -1, (GAP, other)),
                ((row - 1, place - 1), 1 if one == other else -1, (one, other)),
                ((row - 1, place), -1, (one, GAP)),
            ]
            options = [(best[cell][0] + gain, last) for cell, gain, last in moves if cell in best]
            if options:
                best[row, place] = max(options, key=lambda option: option[0])
    columns = []
    row, place = len(gold), len(predicted)
    while row or place:
        one, other = best[row, place][1]
        columns.append((one, other))
        row, place = row - (one != GAP), place - (other != GAP)
    return columns[::-1]
