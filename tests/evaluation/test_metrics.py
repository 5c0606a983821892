import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from seq2seq import evaluate
from seq2seq.errors import InputError
from seq2seq.evaluation.edits import error_kinds, line_up
from seq2seq.evaluation.metrics import Match, calibration_error
from seq2seq.evaluation.significance import bootstrap_interval, holm, paired_test
from seq2seq.evaluation.sigtyp import sigtyp_scores

words = st.lists(st.sampled_from(["a", "aː", "t", "t͡s", "s"]), max_size=5).map(tuple)
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def slow_distance(one, other):
    if not one or not other:
        return len(one) + len(other)
    return min(
        slow_distance(one[1:], other) + 1,
        slow_distance(one, other[1:]) + 1,
        slow_distance(one[1:], other[1:]) + (one[0] != other[0]),
    )


@quick
@given(words, st.lists(words.filter(bool), min_size=1, max_size=3), words.filter(bool))
def test_the_nearest_gold_counts_for_model_and_copy(predicted, golds, source):
    scores = evaluate([predicted], [golds], [source])
    assert scores.edit_distance == min(slow_distance(predicted, gold) for gold in golds)
    assert scores.copy_edit_distance == min(slow_distance(source, gold) for gold in golds)
    assert scores.accuracy == (predicted in golds)
    assert 0 <= scores.normalized_edit_distance <= 1


def test_distances_count_segments():
    scores = evaluate([["t͡s", "aː"], [1, 2]], [["t", "aː", "n"], [1, 2]], [["x"], [2, 1]])
    assert (scores.count, scores.edit_distance, scores.accuracy) == (2, 1, 0.5)
    assert scores.normalized_edit_distance == pytest.approx(1 / 3)
    assert scores.copy_edit_distance == 2.5


def test_several_sources_may_have_gaps():
    sources = [{"far": ["x", "y"], "near": ["a"]}, {"far": ["b", "y"], "near": None}]
    assert evaluate([["a"], ["b"]], [["a"], ["b"]], sources).copy_edit_distance == 0.5


@pytest.mark.parametrize(
    "arguments",
    [
        ([], [], []),
        ([["a"]], [["a"], ["b"]], [["a"]]),
        ("hund", [["h"]], [["h"]]),
        ([[(["a"], -0.1)]], [["a"]], [["a"]]),
    ],
)
def test_malformed_lists_are_refused(arguments):
    with pytest.raises(InputError):
        evaluate(*arguments)


def test_calibration_error():
    assert calibration_error([0.75] * 4, [True, True, True, False]) == 0
    assert calibration_error([1.0, 0.2], [False, True]) == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("predicted", "kinds"),
    [
        ("abcd", []),
        ("bacd", ["swap"]),
        ("cbad", ["swap"]),
        ("acbd", ["swap"]),
        ("aacd", ["repetition"]),
        ("abbcd", ["repetition"]),
        ("axcd", ["substitution"]),
        ("abcdx", ["insertion"]),
        ("xbc", ["substitution", "deletion"]),
        ("", ["deletion"] * 4),
    ],
)
def test_error_kinds(predicted, kinds):
    assert error_kinds(tuple("abcd"), tuple(predicted)) == kinds


@quick
@given(words, words)
def test_columns_and_errors_account_for_the_distance(gold, predicted):
    columns = line_up(gold, predicted)
    assert tuple(one for one, _ in columns if one) == gold
    assert tuple(other for _, other in columns if other) == predicted
    kinds = error_kinds(gold, predicted)
    assert len(kinds) + kinds.count("swap") == slow_distance(gold, predicted)


def test_b_cubed_forgives_a_regular_error_but_not_a_merger():
    regular = sigtyp_scores([Match(tuple("dada"), tuple("tata"), 2)])
    assert regular == {"sigtyp_edit_distance": 2, "b_cubed_f": 1}
    merged = sigtyp_scores([Match(tuple("tata"), tuple("tada"), 1)])
    assert merged["b_cubed_f"] == pytest.approx(2 * 0.75 / 1.75)


def test_sigtyp_aligns_the_solution_first_as_its_published_tables_do():
    # LingPy's nw_align gives 4 differing columns for (ppa, att), and 3 for (att, ppa).
    assert sigtyp_scores([Match(tuple("att"), tuple("ppa"), 3)])["sigtyp_edit_distance"] == 4


def test_paired_test_agrees_with_scipy():
    differences = np.random.default_rng(1).integers(-3, 3, 80).astype(float)
    mean, p_value = paired_test(differences, np.ones(80))
    assert mean == pytest.approx(differences.mean())
    assert p_value == pytest.approx(stats.ttest_1samp(differences, 0).pvalue)


def test_a_few_equal_differences_prove_nothing():
    assert paired_test(np.zeros(50), np.ones(50)) == (0, 1)
    assert paired_test(np.ones(3), np.ones(3))[1] == 0.25


def test_bootstrap_interval_is_near_the_normal_one():
    values = np.random.default_rng(2).normal(2, 1, 400)
    normal = stats.norm.interval(0.95, values.mean(), stats.sem(values))
    assert bootstrap_interval(values, np.ones(400)) == pytest.approx(normal, abs=0.015)


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005], 4) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.01, 0.5], 10) == pytest.approx([0.1, 1])
