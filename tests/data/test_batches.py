from hypothesis import given, settings
from hypothesis import strategies as st

from seq2seq.data.batches import Item, collate, group


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 256)), st.integers(1, 5000))
def test_batches_hold_each_item_once_and_little_padding(lengths, tokens):
    batches = group(lengths, tokens)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        sizes = [lengths[index] for index in batch]
        assert len(batch) == 1 or len(batch) * max(sizes) <= tokens
        assert max(sizes) <= 2 * min(sizes) + 16


def test_sources_are_padded_on_the_left_and_targets_on_the_right():
    batch = collate([Item([(0, [5, 1])], 0, [6, 1]), Item([(0, [5, 7, 1])], 0, [6, 8, 1])])
    assert batch.sources[:, 0].tolist() == [[0, 5, 1], [5, 7, 1]]
    assert batch.targets.tolist() == [[6, 1, 0], [6, 8, 1]]
