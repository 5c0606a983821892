"""Time and memory at the edges: a table of 100 languages, and words of 250 segments."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

from measuring import (
    REPOSITORY,
    Bench,
    option_parser,
    print_header,
    print_row,
    read_records,
    read_rows,
    write_lines,
)

PARTS = ["languages", "lengths"]
GAPS = 0.1  # of a table's cells
LONG = 250  # segments


def table(forms: Path, languages: int) -> Iterator[str]:
    """A row for each concept of NorthEuraLex, as if its words were cognates."""
    rows: dict[str, dict[str, str]] = defaultdict(dict)
    for record in read_records(forms):
        rows[record["Concept_ID"]].setdefault(record["Language_ID"], record["IPA"])
    random = Random(0)
    names = random.sample(sorted(set().union(*rows.values())), languages)
    yield "\t".join(["COGID", *names])
    for number, row in enumerate(rows.values(), 1):
        cells = ("?" if random.random() < GAPS else row.get(name, "") for name in names)
        yield "\t".join([str(number), *cells])


def long_pairs(pairs: Path, count: int) -> Iterator[str]:
    """Real pairs, strung together."""
    rows, random = read_rows(pairs), Random(0)
    for _ in range(count):
        sides = zip(*random.sample(rows, LONG), strict=True)
        yield "\t".join(" ".join(" ".join(words).split()[:LONG]) for words in sides)


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    options = parser.parse_args()
    bench, data = Bench(options), options.data
    print_header("job", "seconds", "CPU seconds", "peak MB")
    for count in (10, 100) if "languages" in options.parts else ():
        rows = table(data / "northeuralex" / "northeuralex-0.9-forms.tsv", count)
        path = write_lines(bench.folder / f"{count}.tsv", rows)
        cost = bench.train(f"{count}-languages", "task=cognates", f"data.train={path}")
        print_row(f"a table of {count} languages", *cost)
    if "lengths" in options.parts:
        pairs = list(long_pairs(data / "pairs" / "deu-nld" / "train.tsv", 100))
        path = write_lines(bench.folder / "long.tsv", pairs)
        print_row(
            "training on 100 long words", *bench.train("long", "task=pairs", f"data.train={path}")
        )
        word = write_lines(bench.folder / "word.txt", [pairs[0].split("\t")[0]])
        command = REPOSITORY / "predict.py", "checkpoint=long/model.ckpt", "top_k=1000"
        print_row(
            "one long word, top_k=1000", *bench.run("word", sys.executable, *command, stdin=word)
        )


if __name__ == "__main__":
    main()
