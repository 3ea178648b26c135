"""The download stage, against a loopback server that misbehaves on request."""

import re
import socket
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from thumbrule.cli import risky
from thumbrule.errors import InputError
from thumbrule.studies import download
from thumbrule.studies.download import (
    Failure,
    Source,
    blob_id,
    fetch_all,
    sources,
    summary,
    verified_file,
    verified_files,
    write_manifest,
)


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.server.refusals:
            return super().do_GET()
        status, wait = self.server.refusals.pop(0)
        if status == 200:
            return super().do_GET()
        self.send_response(status)
        if wait:
            self.send_header("Retry-After", wait)
        return self.end_headers()

    def copyfile(self, source, outputfile):
        self.server.served.append(self.path)
        content = source.read()
        outputfile.write(content[: len(content) // 2] if "cut" in self.path else content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(download, "time", SimpleNamespace(sleep=taken.append))
    return taken


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@pytest.fixture
def serve(monkeypatch):
    servers = []

    def start(folder):
        server = Server(("127.0.0.1", 0), partial(Handler, directory=folder))
        server.served, server.refusals = [], []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        monkeypatch.setenv("THUMBRULE_DATA", server.url + "/")
        return server

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def mirror(tmp_path):
    """A folder with one good file and one of each kind of trouble."""
    folder = tmp_path / "a mirror" / "paper"
    folder.mkdir(parents=True)
    wanted = []
    for name in ["good", "cut", "altered", "absent"]:
        path = folder / f"{name}.csv"
        path.write_text(f"{name}\n" * 1000)
        wanted.append(Source(f"paper/{name}.csv", blob_id(path)))
    (folder / "altered.csv").write_text("something else")
    (folder / "absent.csv").unlink()
    return folder.parent, wanted


def test_blob_id_is_gits(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"a,b\r\n1,\xff\n")
    expected = subprocess.check_output(["git", "hash-object", "--no-filters", path], text=True)
    assert blob_id(path) == expected.strip()


def test_a_bad_download_is_never_kept(mirror, serve, tmp_path):
    folder, wanted = mirror
    serve(folder)
    results = fetch_all(tmp_path / "cache", wanted)
    assert results["paper/good.csv"].read_text() == "good\n" * 1000
    assert results["paper/cut.csv"] is Failure.DAMAGED
    assert results["paper/altered.csv"] is Failure.DAMAGED
    assert results["paper/absent.csv"] is Failure.ABSENT
    assert [p.name for p in (tmp_path / "cache").rglob("*") if p.is_file()] == ["good.csv"]
    assert "1 of 4 files verified (1 not at the source; 2 damaged" in summary(results)


def test_a_closed_port_is_tried_once_and_reported_in_one_line(monkeypatch, tmp_path):
    attempts = []
    real_download = download._download
    monkeypatch.setattr(download, "_download", lambda *a: attempts.append(a) or real_download(*a))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("THUMBRULE_DATA", f"http://127.0.0.1:{closed.getsockname()[1]}")
        results = fetch_all(tmp_path)
    assert set(results.values()) == {Failure.NO_ANSWER}
    assert len(attempts) == download.PARALLEL_DOWNLOADS
    assert "not checked" in summary(results)
    assert "\n" not in summary(results)


@pytest.mark.parametrize(
    ("refusals", "expected"),
    [([(503, ""), (500, "")], [0.25, 1]), ([(429, "7")], [7]), ([(429, "soon")], [0.25])],
)
def test_a_refusal_is_tried_again_when_the_source_says(
    mirror, serve, tmp_path, pauses, refusals, expected
):
    folder, wanted = mirror
    serve(folder).refusals += refusals
    assert fetch_all(tmp_path, wanted[:1])["paper/good.csv"].is_file()
    assert pauses == expected


def test_a_long_block_is_named_and_the_next_run_resumes(mirror, serve, tmp_path, monkeypatch):
    folder, (good, *_) = mirror
    for name in "ab":
        (folder / "paper" / name).write_text(name)
    wanted = [good, *(Source(f"paper/{name}", blob_id(folder / "paper" / name)) for name in "ab")]
    monkeypatch.setattr(download, "PARALLEL_DOWNLOADS", 1)
    server = serve(folder)
    server.refusals += [(200, ""), (429, "Fri, 01 Jan 2100 00:00:00 GMT")]
    assert "1 of 3 files verified (2 held back" in summary(fetch_all(tmp_path, wanted))
    assert "3 of 3" in summary(fetch_all(tmp_path, wanted))
    assert server.served == ["/paper/good.csv", "/paper/a", "/paper/b"]


def test_commits_are_pinned_in_full():
    assert all(re.search("/[0-9a-f]{40}(/|$)", url) for url in download.UPSTREAM.values())


def test_the_command_line_uses_the_pipelines_cache(authors_data, serve, tmp_path, monkeypatch):
    (tmp_path / "params.yaml").touch()
    monkeypatch.chdir(tmp_path)
    server = serve(authors_data)
    fetch_all(tmp_path / "data" / "cache" / "downloads")
    server.served.clear()
    assert len(risky.published_descriptions()["descriptions"]) == 86
    assert not server.served


def test_a_verified_file_is_downloaded_once_and_a_spoilt_one_again(mirror, serve, tmp_path):
    folder, wanted = mirror
    server = serve(folder)
    path = fetch_all(tmp_path, wanted[:1])["paper/good.csv"]
    fetch_all(tmp_path, wanted[:1])
    assert len(server.served) == 1
    path.write_text("spoilt")
    assert fetch_all(tmp_path, wanted[:1])["paper/good.csv"].read_text() == "good\n" * 1000


def test_without_a_mirror_only_upstreams_own_bytes_count(mirror, serve, monkeypatch, tmp_path):
    folder, wanted = mirror
    server = serve(folder)
    source = Source("paper/good.csv", "0" * 40, pseudonymised_blob_id=wanted[0].blob_id)
    assert fetch_all(tmp_path, [source])[source.name].is_file()
    monkeypatch.setattr(download, "UPSTREAM", {"paper": f"{server.url}/paper"})
    monkeypatch.delenv("THUMBRULE_DATA")
    assert fetch_all(tmp_path, [source])[source.name] is Failure.DAMAGED
    assert fetch_all(tmp_path, wanted[:1])[source.name].is_file()


def test_the_manifest_leads_to_verified_files_only(mirror, monkeypatch, tmp_path):
    folder, wanted = mirror
    monkeypatch.setenv("THUMBRULE_DATA", str(folder))
    manifest = tmp_path / "manifest.json"
    write_manifest(fetch_all(tmp_path / "cache", wanted), manifest)
    assert str(tmp_path) not in manifest.read_text()
    assert verified_file(manifest, "paper/altered.csv") is None
    assert verified_files(manifest, ["paper/good.csv", "paper/absent.csv"]) is None
    verified_file(manifest, "paper/good.csv").write_text("spoilt")
    with pytest.raises(InputError, match="changed or deleted"):
        verified_file(manifest, "paper/good.csv")


def test_a_folder_alone_decides_what_is_available(mirror, monkeypatch, tmp_path):
    folder, wanted = mirror
    monkeypatch.setenv("THUMBRULE_DATA", str(folder))
    fetch_all(tmp_path / "cache", wanted)
    (folder / "paper" / "good.csv").unlink()
    assert fetch_all(tmp_path / "cache", wanted)["paper/good.csv"] is Failure.ABSENT
    monkeypatch.setenv("THUMBRULE_DATA", str(tmp_path / "misspelt"))
    with pytest.raises(InputError, match="misspelt"):
        fetch_all(tmp_path / "cache", wanted)


def test_a_served_mirror_and_its_folder_give_one_manifest(
    authors_data, serve, monkeypatch, tmp_path
):
    monkeypatch.setenv("THUMBRULE_DATA", str(authors_data))
    write_manifest(fetch_all(tmp_path / "a" / "cache"), tmp_path / "a" / "manifest.json")
    serve(authors_data)
    results = fetch_all(tmp_path / "b" / "cache")
    write_manifest(results, tmp_path / "b" / "manifest.json")
    assert (tmp_path / "a/manifest.json").read_bytes() == (
        tmp_path / "b/manifest.json"
    ).read_bytes()
    for source in sources():
        assert (results[source.name] is Failure.ABSENT) != (authors_data / source.name).exists()
        assert results[source.name] is not Failure.DAMAGED
