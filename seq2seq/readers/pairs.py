"""Files with a source and a target on each line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from seq2seq.config.data import PairsData
from seq2seq.data import split
from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.units import SENTENCE_UNITS
from seq2seq.errors import InputError
from seq2seq.readers import headers
from seq2seq.readers.cells import VARIANT, read_column
from seq2seq.readers.files import InputFile, record_files
from seq2seq.readers.headers import LETTERS, SOUNDS, Line, find_columns
from seq2seq.readers.tables import HEAD_ROWS, read_lines

_NUMBER = re.compile(r"-?\d*[.,]?\d+(e-?\d+)?")


def read_pairs(data: PairsData, sources: list[str], target: str | None) -> Corpus:
    """The user's own splits, whole; a dev or test set that is not given is cut from train."""
    if len(sources) > 1:
        raise InputError(f"task=pairs has one source, not {len(sources)}. Use task=wordlist")
    units = data.source_unit, data.target_unit
    reader = PairReader(units, ["".join(sources), target or ""], data.header)
    paths = {"train": data.train, "dev": data.dev, "test": data.test}
    files = {name: InputFile(path, data.encoding) for name, path in paths.items() if path}
    train = reader.read(files["train"])
    given = {name: reader.read(file, train) for name, file in list(files.items())[1:]}
    dev, test = given.get("dev"), given.get("test")
    if test is None:
        fold = split.choose_fold(map(split.source_key, train), data.fold, data.split_seed)
        train, held = split.divide(train, fold)
        test = split.merge_synonyms(held)
    if dev is None:
        train, held = split.hold_out(train, split.DEV_FRACTION, data.split_seed)
        dev = split.merge_synonyms(held)
    corpus = Corpus(train, dev, test, *units)
    split.drop_leaks(corpus, only_count="test" in given)
    split.limit_training(corpus, data.train_size, data.split_seed)
    return record_files(corpus, list(files.values()))


class PairReader:
    """Reads files in one direction: that of `languages`, or else that of the first file."""

    def __init__(
        self, units: Sequence[str], languages: list[str], header: bool | None, strict: bool = True
    ) -> None:
        self.units, self.languages, self.header = tuple(units), languages, header
        self.strict = strict  # whether a header of other languages is refused
        self.turned = False  # whether a header has put the source on the right

    def read(self, file: InputFile, like: Sequence[Example] = ()) -> list[Example]:
        """An example for each source. Unspaced IPA is cut into the segments of `like`."""
        rows = list(self.rows(file, read_lines(file)))
        known = [it.sources["source"] for it in like], [it.targets[0] for it in like]
        sources, targets = (
            read_column(file, [(line, cells[side]) for line, cells in rows], unit, known[side])
            for side, unit in enumerate(self.units)
        )
        examples: list[Example] = []
        places: dict[Word, int] = {}
        for (line, cells), words, golds in zip(rows, sources, targets, strict=True):
            if not words or not golds:
                file.note("skipped 1 row: no source or no target", line)
            for word in words if golds else ():
                if word in places and VARIANT.search(cells[0]):
                    first = examples[places[word]]
                    examples[places[word]] = replace(first, targets=first.targets + golds)
                else:
                    places[word] = len(examples)
                    examples.append(Example({"source": word}, golds))
        if not examples:
            raise file.error("no pairs: each line needs a source, a tab or comma, and a target")
        return examples

    def rows(self, file: InputFile, lines: Iterator[Line]) -> Iterator[Line]:
        """The source and the target of each row; only the source if there is only one unit."""
        head = list(islice(lines, HEAD_ROWS))
        position = headers.find_header(head, self.languages)
        header: list[str] = []
        found = head and headers.is_header(head[position:], self.units, self.languages)
        if head and (found if self.header is None else self.header):
            (line, header), skipped, head = head[position], head[:position], head[position + 1 :]
            columns = self._named_columns(file, line, header)
            file.note(
                f"by its header, read {' as the source of '.join(header[i] for i in columns)}"
            )
            for line, _ in skipped:
                file.note("skipped 1 row: above the header", line)
        else:
            columns = self._unnamed_columns(file, head)
        width = len(header) or next((len(cells) for _, cells in head if len(cells) > 1), 2)
        is_sentences = len(columns) > 1 and self.units[0] in SENTENCE_UNITS
        for line, cells in chain(head, lines):
            if is_sentences and len(cells) > width:
                message = f"{len(cells)} cells, where the first row has {width}"
                raise file.error(f"{message}. Quote a sentence that holds the delimiter", line)
            if not header and not is_sentences and len(cells) > len(columns):
                words = [cell for cell in cells[1:] if not _NUMBER.fullmatch(cell)]
                cells = [cells[0], *words] if any(words) else cells  # without probabilities
                file.note("left out the further cells of 1 row", line)
            if cells != header:
                yield line, [cells[index] if index < len(cells) else "" for index in columns]

    def _unnamed_columns(self, file: InputFile, head: list[Line]) -> list[int]:
        if self.turned:
            raise file.error("it needs a header, as the training file has its source on the right")
        wide = [(line, cells) for line, cells in head if len(cells) > 2]
        if 2 * len(wide) > len(head) and all(cells[0].isdigit() for _, cells in wide):
            if all(len(cells) > 3 and cells[2].isdigit() for _, cells in wide):
                return [1, 3][: len(self.units)]  # Tatoeba's export numbers each sentence
            message = (
                "the first column holds numbers. Add a header that names `source` and `target`"
            )
            raise file.error(message, wide[0][0])
        return [0, 1][: len(self.units)]

    def _named_columns(self, file: InputFile, line: int, header: list[str]) -> list[int]:
        named = [
            headers.find_language(header, language, unit) if language else None
            for language, unit in zip(self.languages, self.units, strict=True)
        ]
        letters, sounds = find_columns(header, *LETTERS), find_columns(header, *SOUNDS)
        roles = [find_columns(header, role) for role in ("source", "target")]
        usual = sorted(letters[:1] + sounds[:1]) if letters and sounds else []
        columns: list[int] = []
        for side, unit in enumerate(self.units):
            fitting = (sounds if unit == "segments" else letters) * (self.units.count(unit) == 1)
            free = [*roles[side], *fitting, *usual, *headers.word_columns(header), 0, 1]
            taken = [*named, *columns, *roles[1 - side], len(header)]
            found = [named[side], *(index for index in free if index not in taken)]
            column = next((index for index in found if index is not None), None)
            if column is None or column in columns:
                raise file.error(f"no source and target among: {', '.join(header)}", line)
            columns.append(column)
            if header[column] and not headers.is_generic(header[column]):
                if self.strict and self.languages[side] and named[side] is None:
                    message = f"no column {self.languages[side]!r} among: {', '.join(header)}"
                    raise file.error(f"{message}. source= and target= must name its columns", line)
                self.languages[side] = self.languages[side] or header[column]
        self.turned |= columns != sorted(columns)
        return columns
