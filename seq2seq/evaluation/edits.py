"""A prediction lined up with its gold, and the kinds of error that this shows."""

from itertools import zip_longest

from rapidfuzz.distance import Levenshtein

from seq2seq.data.examples import Word

Column = tuple[str, str]
"""Two symbols that are lined up; either may be a gap."""

GAP = ""
ERROR_KINDS = ("swap", "repetition", "substitution", "insertion", "deletion")
SWAP_REACH = 2  # columns: `a b c` -> `c b a` is one swap


def line_up(gold: Word, predicted: Word) -> list[Column]:
    """Pair the symbols so that as few columns as possible differ."""
    return [
        column
        for _, start, end, other_start, other_end in Levenshtein.opcodes(gold, predicted).as_list()
        for column in zip_longest(gold[start:end], predicted[other_start:other_end], fillvalue=GAP)
    ]


def error_kinds(gold: Word, predicted: Word) -> list[str]:
    """Name each error of a prediction, from left to right."""
    columns = line_up(gold, predicted)
    kinds = []
    swapped = set()
    position = 0  # in the prediction
    for index, (expected, found) in enumerate(columns):
        if expected != found and index not in swapped:
            ahead = columns[index + 1 : index + 1 + SWAP_REACH]
            if (found, expected) in ahead:
                swapped.add(columns.index((found, expected), index + 1))
                kinds.append("swap")
            elif found == GAP:
                kinds.append("deletion")
            elif predicted[max(position - 1, 0) : position + 2].count(found) > 1:
                kinds.append("repetition")
            else:
                kinds.append("insertion" if expected == GAP else "substitution")
        position += found != GAP
    return kinds
