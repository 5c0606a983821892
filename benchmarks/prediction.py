"""predict.py beside Yoyodyne's predict on 10,000 words, and its memory on 1,000,000."""

import random
from collections.abc import Iterator
from pathlib import Path

from measuring import (
    Bench,
    absolute_path,
    option_parser,
    pair_files,
    print_header,
    print_row,
    read_rows,
    write_lines,
)
from peer_yoyodyne import Yoyodyne


def made_up_words(pair: Path, count: int) -> Iterator[str]:
    """The first half of one real word and the second half of another, so that few repeat."""
    words = [source.split() for source, _ in read_rows(pair / "train.tsv")]
    generator = random.Random(1)
    for _ in range(count):
        first, second = generator.sample(words, 2)
        yield " ".join(first[: len(first) // 2] + second[len(second) // 2 :])


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--peer", type=absolute_path, help="a Python that has Yoyodyne")
    parser.add_argument("--pair", default="deu-nld")
    parser.add_argument("--words", type=int, default=10_000)
    parser.add_argument("--many-words", type=int, default=1_000_000, help="0 leaves that run out")
    options = parser.parse_args()
    bench, pair = Bench(options), options.data / "pairs" / options.pair
    words = write_lines(bench.folder / "words.txt", made_up_words(pair, options.words))
    bench.train("model", *pair_files(pair / "*.tsv"))
    peer = Yoyodyne(bench, options.peer, pair, "pointer") if options.peer else None
    if peer:
        peer.train()

    print_header("system", "words", "beam", "seconds", "CPU seconds", "peak MB", "speed-up")
    for width in (1, 5):
        peer_cost = peer.predict(words, width) if peer else None
        if peer_cost:
            print_row("Yoyodyne pointer", options.words, width, *peer_cost, None)
        cost = bench.predict(f"beam-{width}", "model", words, width)
        speed_up = peer_cost.seconds / cost.seconds if peer_cost else None
        print_row("predict.py", options.words, width, *cost, speed_up)
    if count := options.many_words:
        many = write_lines(bench.folder / "many-words.txt", made_up_words(pair, count))
        print_row("predict.py", count, 1, *bench.predict("many", "model", many, 1), None)


if __name__ == "__main__":
    main()
