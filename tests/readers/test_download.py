import hashlib
import http.server
import shutil
import threading

import pytest

from seq2seq.errors import InputError
from seq2seq.readers import download, sentences, tasks

CONTENT = b"hello\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests += 1
            body = b"other\n" if self.path == "/changed" else server.content
            self.send_response(404 if self.path == "/missing" else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:3] if self.path == "/cut" else body)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.content = 0, CONTENT
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_file_is_fetched_once_and_again_if_damaged(server):
    for _ in range(2):
        path = download.fetch("file", [f"{server.url}/good"], SHA256)
    assert (path.read_bytes(), server.requests) == (CONTENT, 1)
    path.write_bytes(b"hel")
    assert download.fetch("file", [f"{server.url}/good"], SHA256).read_bytes() == CONTENT


@pytest.mark.parametrize("fault", ["cut", "changed", "missing"])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(server, cache, fault):
    with pytest.raises(InputError, match=rf"{server.url}/{fault}.*data\.path="):
        download.fetch("file", [f"{server.url}/{fault}"], SHA256)
    assert not list(cache.iterdir())


def test_the_blob_hash_is_gits():
    assert download.git_blob_sha1(CONTENT) == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_northeuralex_comes_from_the_first_address_that_works(server, read, words, monkeypatch):
    rows = [["Language_ID", "Concept_ID", "IPA"]]
    rows += [[name, row[0], row[i]] for row in words for i, name in ((1, "deu"), (2, "nld"))]
    server.content = "".join("\t".join(row) + "\n" for row in rows).encode()
    monkeypatch.setattr(tasks, "NORTHEURALEX_URLS", [f"{server.url}/cut", f"{server.url}/good"])
    monkeypatch.setattr(tasks, "NORTHEURALEX_BLOB", download.git_blob_sha1(server.content))
    assert len(read("northeuralex").test) == 10


def test_the_pinned_multi30k_files_are_taken_from_the_cache(
    read, real_data, server, cache, monkeypatch
):
    monkeypatch.setattr(sentences, "MULTI30K_URL", server.url)
    shutil.copytree(
        real_data / "multi30k" / "raw", cache / "multi30k", copy_function=shutil.copyfile
    )
    corpus = read("en_fr")
    assert (len(corpus.train), len(corpus.dev), len(corpus.test)) == (29_000, 1014, 1000)
    assert server.requests == 0
