"""Train Phonetisaurus on a folder's train.tsv and dev.tsv, and print its words for test.tsv.

Run it with the Python of its own environment. The first line is the seconds that this took.
"""

import sys
import tempfile
import time
from pathlib import Path

import phonetisaurus
from measuring import read_rows

FIRST_LETTER = 0x4E00  # it reads a character as a symbol, so each segment gets one from here on


def main() -> None:
    folder, letters = Path(sys.argv[1]), {}

    def spell(word: str) -> str:
        return "".join(
            letters.setdefault(each, chr(FIRST_LETTER + len(letters))) for each in word.split()
        )

    lexicon: dict[str, list[list[str]]] = {}
    for source, target in read_rows(folder / "train.tsv") + read_rows(folder / "dev.tsv"):
        lexicon.setdefault(spell(source), []).append([f"p{ord(each)}" for each in spell(target)])
    words = [spell(source) for source, _ in read_rows(folder / "test.tsv")]
    started = time.perf_counter()
    with tempfile.TemporaryDirectory() as work:
        model = Path(work, "model.fst")
        phonetisaurus.train(lexicon=lexicon, model_path=model)
        predicted = dict(phonetisaurus.predict(words, model_path=model))
    print(time.perf_counter() - started)
    segments = {f"p{ord(letter)}": segment for segment, letter in letters.items()}
    for word in words:
        print(*(segments[each] for each in predicted.get(word, [])))


if __name__ == "__main__":
    main()
