"""Fetching public data once, checked against a pinned hash."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_cache_path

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
    import pooch

    def download(url: str, partial: str, _: object) -> None:  # pooch cannot check git's hashes
        pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS)(url, partial, None)
        if digest(Path(partial).read_bytes()) != pinned:
            raise ValueError(f"changed: its hash is not {pinned}")

    pooch.get_logger().setLevel("WARNING")
    path.unlink(missing_ok=True)
    failures = []
    for url in urls:
        try:
            return Path(pooch.retrieve(url, None, path.name, path.parent, downloader=download))
        except (OSError, ValueError) as error:
            failures.append(f"{url} ({error})")
    raise InputError(
        f"Could not download {path.name} from {' or '.join(failures)}. "
        "Get the data from there by other means and pass its place as data.path=..."
    )
