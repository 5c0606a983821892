"""A user's input: its text, its hash, and an account of what was skipped or changed in it."""

import codecs
import gzip
import hashlib
import io
import re
import sys
import unicodedata
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from seq2seq.data.examples import Corpus
from seq2seq.data.limits import MAX_FILE_BYTES, MAX_LINE_CHARACTERS
from seq2seq.errors import InputError

_BESIDE_THE_DATA = re.compile(r"/$|(^|/)[._]")  # folders, `__MACOSX`, `_about.txt`
_COUNTED = re.compile(r"\b1 ((?:empty )?\w+)")  # `1 row`, `1 empty row`


class Origin:
    """Where words come from, and what was done to them there."""

    def __init__(self, name: str, place: str = "line") -> None:
        self.name, self.place = name, place
        self.sha256 = ""  # of the bytes that were read
        self.counts: Counter[str] = Counter()
        self.first_lines: dict[str, int] = {}
        self.lists: dict[str, dict[str, None]] = defaultdict(dict)

    def error(self, message: str, line: int = 0) -> InputError:
        return InputError(f"{self.name}{f', {self.place} {line}' if line else ''}: {message}")

    def note(self, message: str, line: int) -> None:
        """Count the lines that a message about `1 row` holds for."""
        self.counts[message] += 1
        self.first_lines.setdefault(message, line)

    def mention(self, message: str, *names: str) -> None:
        """List names behind a message that ends in a noun, such as `read the column`."""
        self.lists[message] |= dict.fromkeys(names)


def notes(origins: Iterable[Origin]) -> list[str]:
    """A line for each name that there is something to say about."""
    merged: dict[str, Origin] = {}
    for origin in origins:
        whole = merged.setdefault(origin.name, Origin(origin.name, origin.place))
        whole.counts += origin.counts
        for message, line in origin.first_lines.items():
            whole.first_lines[message] = min(line, whole.first_lines.get(message, line))
        for message, names in origin.lists.items():
            whole.mention(message, *names)
    return [f"{name}: {said}" for name, it in merged.items() if (said := "; ".join(_clauses(it)))]


def _clauses(origin: Origin) -> Iterator[str]:
    for message, names in origin.lists.items():
        yield f"{message}{'s' * (len(names) > 1)} {', '.join(names)}"
    for message, count in origin.counts.items():
        where = f"{origin.place} {origin.first_lines[message]}"
        plural = _COUNTED.sub(rf"{count:,} \1s", message, count=1)
        yield f"{message} ({where})" if count == 1 else f"{plural} (first: {where})"


def print_notes(origins: Iterable[Origin]) -> None:
    for note in notes(origins):
        print(note, file=sys.stderr)


def record_files(corpus: Corpus, origins: list[Origin]) -> Corpus:
    """Add to a corpus the hashes and notes of what it was read from."""
    corpus.hashes |= {origin.name: origin.sha256 for origin in origins if origin.sha256}
    corpus.notes[:0] = notes(origins)
    return corpus


class InputFile(Origin):
    """A file to read, plain, gzipped or zipped."""

    encoding_setting = "data.encoding"
    max_bytes: float = MAX_FILE_BYTES
    has_loose_commas = False  # whether a space follows each separator, as between synonyms

    def __init__(self, path: str | Path, encoding: str = "utf-8") -> None:
        self.path = Path(path).expanduser()
        super().__init__(str(self.path))
        try:
            "".encode(encoding)  # refuses codecs that are not for text, too
        except LookupError:
            raise InputError(f"{self.encoding_setting}={encoding}: unknown encoding") from None
        self.encoding = codecs.lookup(encoding).name

    def open(self) -> IO[bytes]:
        """The bytes, read at once, so that the hash is theirs even if the file is being edited."""
        with self.path.open("rb") as stream:
            content = stream.read(int(self.max_bytes) + 1)
        self.check_size(len(content))
        self.sha256 = hashlib.sha256(content).hexdigest()
        return io.BytesIO(content)

    def lines(self) -> Iterator[str]:
        """Yield every line, in NFC and with its line end."""
        size, codec = 0, "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        try:
            with self.open() as packed, io.TextIOWrapper(self._unpack(packed), codec) as stream:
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
        except FileNotFoundError:
            raise self.error("no such file") from None
        except IsADirectoryError:
            raise self.error("this is a folder, and a file is needed") from None
        except (OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile) as error:
            raise self.error(f"cannot be read: {error}") from None

    def _unpack(self, stream: IO[bytes]) -> IO[bytes]:
        if self.path.suffix.lower() == ".gz":
            return gzip.GzipFile(fileobj=stream)  # type: ignore[return-value]
        if self.path.suffix.lower() != ".zip":
            return stream
        archive = zipfile.ZipFile(stream)
        names = [name for name in archive.namelist() if not _BESIDE_THE_DATA.search(name)]
        if len(names) != 1:
            raise self.error(f"holds {len(names)} files, and one is needed. Unpack it")
        return archive.open(names[0])

    def check_size(self, size: int, line: int = 0) -> None:
        if size > self.max_bytes:
            raise self.error(f"too large: the limit is {self.max_bytes / 1e6:g} MB unpacked", line)
