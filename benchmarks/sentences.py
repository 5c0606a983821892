"""English to French beside JoeyNMT: BLEU, training time, decoding speed and memory."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from measuring import (
    Bench,
    Cost,
    absolute_path,
    option_parser,
    print_header,
    print_row,
    read_lines,
    read_records,
    write_lines,
)
from peer_joeynmt import JoeyNMT
from sacrebleu import BLEU

SETTINGS = {
    "race": ["preset=fast"],  # to reach JoeyNMT's dev BLEU in half its time
    "fast": ["preset=fast"],
    "default": [],
    "classic": ["experiment=en_fr_classic"],
}
PARTS = ["joeynmt", *SETTINGS, "tatoeba"]
BEAM_WIDTH = 5

Translate = Callable[[Path], tuple[list[str], Cost]]


def translate_with_run(bench: Bench, run: str, source: Path) -> tuple[list[str], Cost]:
    name = f"{run}-{source.name}"
    cost = bench.predict(name, run, source, BEAM_WIDTH)
    return [row["prediction"] for row in read_records(bench.folder / f"{name}.tsv")], cost


def bleu(translations: list[str], references: Path) -> float:
    metric = BLEU(tokenize="none", force=True)
    return metric.corpus_score(translations, [read_lines(references)]).score


def measure(bench: Bench, tokenised: Path, translate: Translate) -> list[float]:
    """Dev and test BLEU; sentences a second on the two sets, with start-up and without."""
    dev = read_lines(tokenised / "val.lc.norm.tok.en")
    test = read_lines(tokenised / "test_2016_flickr.lc.norm.tok.en")
    _, start_up = translate(write_lines(bench.folder / "one", dev[:1]))
    translations, cost = translate(write_lines(bench.folder / "dev-and-test", dev + test))
    return [
        bleu(translations[: len(dev)], tokenised / "val.lc.norm.tok.fr"),
        bleu(translations[len(dev) :], tokenised / "test_2016_flickr.lc.norm.tok.fr"),
        len(translations) / cost.seconds,
        len(translations) / (cost.seconds - start_up.seconds),
    ]


def main() -> None:
    parser = option_parser(__doc__, threads=2)
    parser.add_argument("--peer", type=absolute_path, help="a Python that has JoeyNMT")
    parser.add_argument("--peer-seconds", type=int, default=15 * 60, help="JoeyNMT's time to train")
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    parser.add_argument(
        "--race", nargs="+", default=SETTINGS["race"], metavar="KEY=VALUE", help="its overrides"
    )
    options = parser.parse_args()
    if not options.peer and "joeynmt" in options.parts:
        parser.error("give --peer, or leave joeynmt out of --parts")
    bench, tokenised = Bench(options), options.data / "multi30k" / "tok"
    settings = SETTINGS | {"race": options.race}
    runs = {" ".join(settings[part]): part for part in settings if part in options.parts}

    print_header(
        *("system", "training seconds", "CPU seconds", "peak MB", "dev BLEU", "test BLEU"),
        *("sentences a second", "without start-up"),
    )
    if "joeynmt" in options.parts:
        peer = JoeyNMT(bench, options.peer)
        cost = peer.train(tokenised, options.peer_seconds)
        print_row("JoeyNMT", *cost, *measure(bench, tokenised, peer.translate))
    for label, run in runs.items():
        cost = bench.train(run, "task=en_fr", f"data.path={tokenised}", *settings[run])
        translate = partial(translate_with_run, bench, run)
        print_row(label or "default", *cost, *measure(bench, tokenised, translate))
    if "tatoeba" in options.parts:
        path = options.data / "tatoeba" / "fra.txt"
        cost = bench.train("tatoeba", "task=en_fr", f"data.path={path}", "trainer.max_epochs=1")
        print_row("one epoch of Tatoeba", *cost, *[None] * 4)


if __name__ == "__main__":
    main()
