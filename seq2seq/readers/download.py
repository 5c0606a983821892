"""Fetching public data once, checked against a pinned hash."""

import hashlib
import http.client
import tempfile
import urllib.request
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_cache_path
from tqdm import tqdm

from seq2seq.data.limits import MAX_FILE_BYTES
from seq2seq.errors import InputError

TIMEOUT_SECONDS = 5


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def git_blob_sha1(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def fetch(
    name: str, urls: Sequence[str], pinned: str, digest: Callable[[bytes], str] = sha256
) -> Path:
    """The cached file `name`, downloaded from the first address that gives the pinned bytes."""
    path = user_cache_path("seq2seq") / name
    if path.is_file() and digest(path.read_bytes()) == pinned:
        return path
    failures = []
    for url in urls:
        try:
            content = _download(url, path.name)
            if digest(content) == pinned:
                return _store(content, path)
            failures.append(f"{url} (cut off or changed: its hash is not {pinned})")
        except (OSError, http.client.HTTPException) as error:
            failures.append(f"{url} ({getattr(error, 'reason', error)})")
    raise InputError(
        f"Could not download {path.name} from {' or '.join(failures)}. "
        "Get the data from there by other means and pass its place as data.path=..."
    )


def _download(url: str, label: str) -> bytes:
    content = bytearray()
    with (
        urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response,
        tqdm(desc=label, total=response.length, unit="B", unit_scale=True) as bar,
    ):
        while len(content) <= MAX_FILE_BYTES and (block := response.read(1 << 16)):
            content += block
            bar.update(len(block))
    return bytes(content)


def _store(content: bytes, path: Path) -> Path:
    """Write the file whole or not at all, even if another job is storing it too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        partial = Path(folder, "partial")
        partial.write_bytes(content)
        return partial.replace(path)
