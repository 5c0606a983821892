"""Word vectors from a GloVe or word2vec text file."""

import unicodedata
import zlib
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from seq2seq.errors import InputError


def read_vectors(path: str | Path) -> tuple[list[str], np.ndarray]:
    """The words, in NFC, and a matrix with a row for each. Of a repeated word, the first counts."""
    path = Path(path).expanduser().absolute()  # gensim would take a relative one for a URL
    if not path.is_file():
        raise InputError(f"The vectors file {path} does not exist.")
    try:
        from gensim import utils
        from gensim.models import KeyedVectors
    except ImportError as error:
        raise InputError(
            'Reading word vectors needs gensim: pip install gensim, or install ".[embeddings]".'
        ) from error
    try:
        with utils.open(str(path), "rb") as file:
            has_header, count = _check_shape(file)
        vectors = KeyedVectors.load_word2vec_format(
            str(path), no_header=not has_header, limit=count, encoding="utf-8-sig"
        )
    except (ValueError, EOFError, OSError, zlib.error) as error:
        message = f"{path} is not a GloVe or word2vec text file in UTF-8: {error}"
        raise InputError(message) from error
    rows: dict[str, int] = {}
    for word, row in vectors.key_to_index.items():
        if not np.isfinite(vectors.vectors[row]).all():
            raise InputError(f"{path}: the vector of {word!r} is not all finite numbers.")
        rows.setdefault(unicodedata.normalize("NFC", word), row)
    return list(rows), vectors.vectors[list(rows.values())]


def _check_shape(file: IO[bytes]) -> tuple[bool, int]:
    """Whether word2vec's `COUNT SIZE` line comes first, and how many vectors there are.

    gensim names no line when it fails, and reads past a wrong count or a lone number in silence.
    """
    first = file.readline()
    header = first.decode("utf-8-sig").split()
    has_header = len(header) == 2 and all(map(str.isdecimal, header))
    size = int(header[1]) if has_header else first.rstrip().count(b" ")
    if not size:
        raise ValueError("line 1 should be a word and its numbers, separated by spaces.")
    lines = enumerate(file, start=2) if has_header else enumerate(chain([first], file), start=1)
    count, blank = 0, None
    for number, line in lines:
        if not line.strip():
            blank = blank or number
        elif blank or line.rstrip().count(b" ") != size:
            raise ValueError(f"line {blank or number} should be a word and {size} numbers.")
        else:
            count += 1
    if has_header and (not count or count != int(header[0])):
        raise ValueError(f"line 1 announces {header[0]} vectors, and {count} follow.")
    return has_header, count
