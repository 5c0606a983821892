"""Files with a source and a target on each line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, dropwhile, islice

from seq2seq.config.data import PairsData
from seq2seq.data import split
from seq2seq.data.examples import Corpus, Example, Word
from seq2seq.data.phonetics import has_ipa_letter
from seq2seq.data.units import SENTENCE_UNITS, is_spaced
from seq2seq.errors import InputError
from seq2seq.readers import headers
from seq2seq.readers.cells import VARIANT, read_column
from seq2seq.readers.files import InputFile, record_files
from seq2seq.readers.headers import LETTERS, SOUNDS, Line, find_columns
from seq2seq.readers.tables import HEAD_ROWS, read_lines

_NUMBER = re.compile(r"(?i)-?\d*[.,]?\d+(e[-+]?\d+)? ?%?")
_PROBABILITIES = re.compile(r"^(\d*\.\d+ )+(?=[^\d\s])")  # in the sounds' own cell: `0.9 p a`
_NAME_THEM = "Add a header that names `source` and `target`"
_SIDES = ("source", "target")
_COMMENT = ("# ", ";;;")


def read_pairs(data: PairsData, sources: list[str], target: str | None) -> Corpus:
    """The user's own splits, whole; a dev or test set that is not given is cut from train."""
    if len(sources) > 1:
        raise InputError(f"task=pairs has one source, not {len(sources)}. Use task=wordlist")
    units = data.source_unit, data.target_unit
    reader = PairReader(units, ["".join(sources), target or ""], data.header)
    paths = {"train": data.train, "dev": data.dev, "test": data.test}
    files = {name: InputFile(path, data.encoding) for name, path in paths.items() if path}
    train = reader.read(files["train"])
    dev, test = (reader.read(files[it], train) if it in files else None for it in ("dev", "test"))
    if test is None:
        fold = split.choose_fold(map(split.source_key, train), data.fold, data.split_seed)
        train, held = split.divide(train, fold)
        test = split.merge_synonyms(held)
    if dev is None:
        train, held = split.hold_out(train, split.DEV_FRACTION, data.split_seed)
        dev = split.merge_synonyms(held)
    corpus = Corpus(train, dev, test, *units)
    split.drop_leaks(corpus, only_count="test" in files)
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
                file.note("skipped 1 row without a source or a target", line)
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
        found = head and headers.is_header(head[position:], self.units, self.languages)
        if head and (found if self.header is None else self.header):
            for line, _ in head[:position]:
                file.note("skipped 1 row above the header", line)
            (line, header), head = head[position], head[position + 1 :]
            columns = self._named_columns(file, line, header)
            for index, role in zip(columns, _SIDES, strict=False):
                file.mention("read the column", f"{header[index]} ({role})")
            rows: Iterable[Line] = (row for row in chain(head, lines) if row[1] != header)
        else:
            head = self._without_comments(file, head)
            header = next((cells for _, cells in head if len(cells) > 1), ["", ""])
            columns, rows = self._headerless(file, head, chain(head, lines))
        is_sentences = len(columns) > 1 and self.units[0] in SENTENCE_UNITS
        for line, cells in rows:
            if is_sentences and len(cells) > len(header):
                message = f"{len(cells)} cells, where the first row has {len(header)}"
                raise file.error(f"{message}. Quote a sentence that holds the delimiter", line)
            yield line, [cells[index] if index < len(cells) else "" for index in columns]

    def _without_comments(self, file: InputFile, head: list[Line]) -> list[Line]:
        """Comments open a file; a `#` further down is a word boundary."""
        rest = list(dropwhile(lambda row: row[1][0].startswith(_COMMENT), head))
        if self.units[0] in SENTENCE_UNITS or not rest or any(it[0][:1] == "#" for _, it in rest):
            return head
        for line, _ in head[: -len(rest)]:
            file.note("skipped 1 line of comments", line)
        return rest

    def _headerless(
        self, file: InputFile, head: list[Line], rows: Iterable[Line]
    ) -> tuple[list[int], Iterable[Line]]:
        """The columns to read, and the rows with nothing in the way of those."""
        count = len(self.units)
        if self.turned:
            raise file.error("it needs a header, as the training file has its source on the right")
        wide = [(line, cells) for line, cells in head if len(cells) > count]
        if 2 * len(wide) > len(head) and all(_NUMBER.fullmatch(cells[0]) for _, cells in wide):
            if all(len(cells) > 3 and cells[2].isdigit() for _, cells in wide):
                return [1, 3][:count], rows  # Tatoeba's export numbers each sentence
            if count > 1 or not any(_NUMBER.fullmatch(cells[1]) for _, cells in wide):
                raise file.error(f"the first column holds numbers. {_NAME_THEM}", wide[0][0])
        if count == 1 and file.has_loose_commas:
            return [0], ((line, [", ".join(cells)]) for line, cells in rows)
        if count > 1 and self.units[0] in SENTENCE_UNITS:
            return [0, 1], rows
        unparted = sum(len(it) == 1 and is_spaced(it[0].partition(" ")[2]) for _, it in head)
        if self.units == ("characters", "segments") and 2 * unparted >= len(head):  # CMU's
            rows = ((line, ", ".join(cells).split(" ", 1)) for line, cells in rows)
        elif count > 1 and 2 * len(wide) > len(head):
            self._refuse_hidden_sounds(file, wide)
        return [0, 1][:count], (self._first_cells(file, *row) for row in rows)

    def _refuse_hidden_sounds(self, file: InputFile, wide: list[Line]) -> None:
        """A gloss or a part of speech may stand where the sounds are expected."""
        columns = zip(*(_without_numbers(cells) for _, cells in wide), strict=False)
        is_ipa = [any(is_spaced(it) or has_ipa_letter(it) for it in column) for column in columns]
        for side, unit in enumerate(self.units[: len(is_ipa)]):
            if unit == "segments" and not is_ipa[side] and any(is_ipa[len(self.units) :]):
                message = f"column {side + 1} does not look like IPA, and a later one does"
                raise file.error(f"{message}. {_NAME_THEM}", wide[0][0])

    def _first_cells(self, file: InputFile, line: int, cells: list[str]) -> Line:
        if len(cells) > len(self.units):
            file.note("passed over the further cells of 1 row", line)
            cells = _without_numbers(cells)
        if len(cells) > 1 and self.units[-1] == "segments":
            cells[1] = _PROBABILITIES.sub("", cells[1])
        return line, cells

    def _named_columns(self, file: InputFile, line: int, header: list[str]) -> list[int]:
        """For each side its language's column, or else the likeliest that is still free."""
        named = [
            headers.find_language(header, language, unit) if language else None
            for language, unit in zip(self.languages, self.units, strict=True)
        ]
        by_side = [find_columns(header, side) for side in _SIDES]
        letters, sounds = find_columns(header, *LETTERS), find_columns(header, *SOUNDS)
        usual = sorted([letters[0], sounds[0]]) if letters and sounds else []
        columns: list[int] = []
        for side, unit in enumerate(self.units):
            fitting = (sounds if unit == "segments" else letters) * (self.units.count(unit) == 1)
            likeliest = [*by_side[side], *fitting, *usual, *headers.word_columns(header), 0, 1]
            free = set(range(len(header))) - {*named, *columns, *by_side[1 - side]}
            column = named[side]
            if column is None:
                column = next((index for index in likeliest if index in free), None)
            if column is None or column in columns:
                raise file.error(f"no source and target among: {', '.join(header)}", line)
            if column != named[side] and find_columns([header[column]], "language"):
                raise file.error("this table has a row per form. Use task=wordlist", line)
            columns.append(column)
            if header[column] and not headers.is_generic(header[column]):
                if self.strict and self.languages[side] and named[side] is None:
                    message = f"no column {self.languages[side]!r} among: {', '.join(header)}"
                    raise file.error(f"{message}. source= and target= must name its columns", line)
                self.languages[side] = self.languages[side] or header[column]
        self.turned |= columns != sorted(columns)
        return columns


def _without_numbers(cells: list[str]) -> list[str]:
    """A dictionary's row without its probabilities."""
    words = [cell for cell in cells[1:] if not _NUMBER.fullmatch(cell)]
    return [cells[0], *words] if any(words) else cells
