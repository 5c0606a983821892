"""A user's file: its text, its hash, and an account of what was skipped in it."""

import codecs
import gzip
import hashlib
import io
import re
import sys
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from seq2seq.data.examples import Corpus, Word
from seq2seq.data.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS
from seq2seq.data.units import cut
from seq2seq.errors import InputError

_BESIDE_THE_DATA = re.compile(r"/$|(^|/)[._]")  # folders, `__MACOSX`, `_about.txt`


class InputFile:
    """A file to read, plain, gzipped or zipped. Without a path, standard input."""

    encoding_setting = "data.encoding"
    max_bytes: float = MAX_FILE_BYTES

    def __init__(self, path: str | Path | None, encoding: str = "utf-8") -> None:
        self.path = None if path is None else Path(str(path)).expanduser()
        self.name = str(self.path or "standard input")
        self.encoding = str(encoding)
        self.remarks: list[str] = []  # choices made in reading it, for the user to check
        self._skipped: Counter[str] = Counter()
        self._first_skipped: dict[str, int] = {}
        self._remarked: set[str] = set()
        if self.path is not None:
            if not self.path.exists():
                raise self.error("no such file")
            if self.path.is_dir():
                raise self.error("this is a folder, and a file is needed")
            self.check_size(self.path.stat().st_size)

    def lines(self) -> Iterator[str]:
        """Yield every line, in NFC and with its line end."""
        size = 0
        try:
            with self._open() as stream:
                lines = iter(partial(stream.readline, MAX_LINE_CHARACTERS + 1), "")
                for number, line in enumerate(lines, 1):
                    size += len(line)
                    if len(line) > MAX_LINE_CHARACTERS:
                        limit = f"{MAX_LINE_CHARACTERS:,} characters"
                        raise self.error(f"too long: the limit for a line is {limit}", number)
                    if "\0" in line:
                        raise UnicodeError
                    self.check_size(size, number)
                    yield unicodedata.normalize("NFC", line)
        except UnicodeError:
            raise self.error(
                f"this is not {self.encoding} text. Name its encoding, for example "
                f"{self.encoding_setting}=utf-16 or {self.encoding_setting}=cp1252"
            ) from None
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
            raise self.error(f"cannot be read: {error}") from None

    def _open(self) -> IO[str]:
        try:
            "".encode(self.encoding)  # refuses codecs that are not for text, too
            codec = codecs.lookup(self.encoding).name
        except LookupError:
            raise InputError(f"{self.encoding_setting}={self.encoding}: unknown encoding") from None
        codec = "utf-8-sig" if codec == "utf-8" else codec
        if self.path is None:
            return io.TextIOWrapper(sys.stdin.buffer, codec)
        if self.path.suffix.lower() == ".gz":
            return gzip.open(self.path, "rt", encoding=codec)
        if self.path.suffix.lower() == ".zip":
            return io.TextIOWrapper(self._unzip(self.path), codec)
        return self.path.open(encoding=codec)

    def _unzip(self, path: Path) -> IO[bytes]:
        with zipfile.ZipFile(path) as archive:  # an open member outlives it
            names = [name for name in archive.namelist() if not _BESIDE_THE_DATA.search(name)]
            if len(names) != 1:
                raise self.error(f"holds {len(names)} files, and one is needed. Unpack it")
            try:
                return archive.open(names[0])
            except RuntimeError as error:  # encrypted, or packed by an unknown method
                raise self.error(f"cannot be read: {error}") from None

    def check_size(self, size: int, line: int | None = None) -> None:
        if size > self.max_bytes:
            raise self.error(f"too large: the limit is {self.max_bytes / 1e6:g} MB unpacked", line)

    def cut(self, text: str, line: int, unit: str, spaced: bool = True) -> Word:
        """Cut the text of a line into symbols, naming the line if it is refused."""
        try:
            return cut(text, unit, spaced)
        except InputError as error:
            raise self.error(str(error), line) from None

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}{f', line {line}' if line else ''}: {message}")

    def remark(self, message: str, line: int) -> None:
        """Note a choice once, with the first line that called for it."""
        if message not in self._remarked:
            self._remarked.add(message)
            self.remarks.append(f"{message} (first on line {line})")

    def skip(self, line: int, reason: str) -> None:
        self._skipped[reason] += 1
        self._first_skipped.setdefault(reason, line)

    @property
    def notes(self) -> list[str]:
        """The remarks, and how many rows were skipped and why."""
        skips = [
            f"skipped {count:,} row{'s' * (count > 1)}: {reason} "
            f"({'first on ' * (count > 1)}line {self._first_skipped[reason]})"
            for reason, count in self._skipped.items()
        ]
        return [f"{self.name}: {note}" for note in self.remarks + skips]

    @cached_property
    def sha256(self) -> str:
        with Path(self.name).open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


def record_files(corpus: Corpus, files: Iterable[InputFile]) -> Corpus:
    """Add to a corpus the hashes and notes of the files it was read from."""
    for file in files:
        corpus.hashes[file.name] = file.sha256
        corpus.notes += file.notes
    return corpus
