"""Fetch the authors' public files, check them, and tell later stages which ones arrived.

The authors' repositories state no licence, so the project holds only each file's name and git
blob id (`sources.csv`). A later notebook reaches a file through the stage's manifest:

    manifest = stage.input("participant_data", "manifest.json")
    path = verified_file(manifest, "mehta2022/src/risky-choice/benchmarks.csv")  # or None
"""

import csv
import hashlib
import json
import os
import shutil
import sys
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from functools import partial
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from thumbrule.errors import InputError

_GITHUB = "https://raw.githubusercontent.com/RationalityEnhancement"
UPSTREAM = {
    "becker2022": (
        f"{_GITHUB}/InterpretableStrategyDiscovery/caa27014b57270b2e8974c14c54a74a3d48b9850"
    ),
    "mehta2022": (
        f"{_GITHUB}/MCRL/586ab282a94cb867ba548feb17f06eef926029f9/robust_strategy_discovery"
    ),
}
TIMEOUT_S = 10
PARALLEL_DOWNLOADS = 8
PAUSES_S = (0.25, 1.0)  # before each further try, unless the source names its own
LONGEST_WAIT_S = 120  # asked for more, a run goes on without the file


class Failure(Enum):
    """Why a file is not available."""

    ABSENT = "not at the source"
    DAMAGED = "damaged or altered, so not used"
    NO_ANSWER = "without an answer from the source"
    LIMITED = "held back by the source's limit on requests, so try again later"


@dataclass(frozen=True)
class Source:
    """One of the authors' files. A mirror may hold it with the worker ids replaced."""

    name: str
    blob_id: str
    pseudonymised_blob_id: str = ""


def sources() -> list[Source]:
    """Every file that a notebook reads, named as in a mirror: `<paper>/<upstream path>`."""
    lines = files(__package__).joinpath("sources.csv").read_text(encoding="utf-8").splitlines()
    return [Source(**row) for row in csv.DictReader(lines)]


def blob_id(path: Path) -> str:
    """The id that git gives to this content, as printed by `git hash-object`."""
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


def fetch_all(cache: Path, wanted: Sequence[Source] | None = None) -> dict[str, Path | Failure]:
    """Bring each file into `cache` from THUMBRULE_DATA (a folder or a URL), or else from GitHub."""
    origin = os.environ.get("THUMBRULE_DATA", "")
    wanted = sources() if wanted is None else wanted
    cache.mkdir(parents=True, exist_ok=True)
    if origin and not _is_url(origin) and not Path(origin).expanduser().is_dir():
        raise InputError(f"THUMBRULE_DATA is {origin!r}, which is neither a folder nor a URL.")

    # A folder is always read afresh, so that it alone decides what is available.
    reusable = wanted if _is_url(origin) or not origin else []
    results: dict[str, Path | Failure] = {
        source.name: path for source in reusable if (path := _cached(source, origin, cache))
    }
    pending = [source for source in wanted if source.name not in results]
    untried = Failure.NO_ANSWER
    with ThreadPoolExecutor(PARALLEL_DOWNLOADS) as pool:
        for start in range(0, len(pending), PARALLEL_DOWNLOADS):
            batch = pending[start : start + PARALLEL_DOWNLOADS]
            fetched = list(pool.map(partial(_fetch, origin=origin, cache=cache), batch))
            results.update(zip((source.name for source in batch), fetched, strict=True))
            if Failure.LIMITED in fetched:
                untried = Failure.LIMITED
                break  # More requests would only prolong the block.
            if set(fetched) == {Failure.NO_ANSWER}:
                break  # Offline: one timeout is enough.
    return {source.name: results.get(source.name, untried) for source in wanted}


def progress_of(results: dict[str, Path | Failure]) -> str:
    """How many files arrived, and what became of the others."""
    failures = Counter(result for result in results.values() if isinstance(result, Failure))
    arrived = f"{len(results) - failures.total()} of {len(results)} files verified"
    reasons = "; ".join(f"{failures[why]} {why.value}" for why in Failure if failures[why])
    return f"{arrived} ({reasons})" if failures else arrived


def summary(results: dict[str, Path | Failure]) -> str:
    """The download stage's one line."""
    line = f"Participant data: {progress_of(results)}."
    if any(isinstance(result, Failure) for result in results.values()):
        return f"{line} Claims that need the others are marked 'not checked'."
    return line


def write_manifest(results: dict[str, Path | Failure], manifest: Path) -> None:
    """Record where each verified file lies. The bytes change only when the data do."""
    entries = {
        name: Path(os.path.relpath(result, manifest.parent)).as_posix()
        if isinstance(result, Path)
        else None
        for name, result in results.items()
    }
    manifest.write_text(json.dumps(entries, indent=1) + "\n", encoding="utf-8")


def verified_file(manifest: Path, name: str) -> Path | None:
    """The checked copy of a file in `sources.csv`, or None if it could not be fetched."""
    entry = json.loads(manifest.read_text(encoding="utf-8"))[name]
    if entry is None:
        return None
    path = Path(os.path.normpath(manifest.parent / entry))
    if not _is_intact(path):
        raise InputError(
            f"The download of {name} was changed or deleted. Run `dvc repro participant_data`."
        )
    return path


def verified_files(manifest: Path, names: Sequence[str]) -> list[Path] | None:
    """The checked copies of files that are only of use together, or None if one is missing."""
    paths = [path for name in names if (path := verified_file(manifest, name))]
    return paths if len(paths) == len(names) else None


def _is_url(origin: str) -> bool:
    return origin.lower().startswith(("http://", "https://"))


def _accepted_ids(source: Source, origin: str) -> list[str]:
    if origin and source.pseudonymised_blob_id:
        return [source.blob_id, source.pseudonymised_blob_id]
    return [source.blob_id]


def _cache_path(source: Source, content_id: str, cache: Path) -> Path:
    return cache / content_id / PurePosixPath(source.name).name


def _is_intact(path: Path) -> bool:
    return path.is_file() and blob_id(path) == path.parent.name


def _cached(source: Source, origin: str, cache: Path) -> Path | None:
    paths = (_cache_path(source, known, cache) for known in _accepted_ids(source, origin))
    return next(filter(_is_intact, paths), None)


def _fetch(source: Source, origin: str, cache: Path) -> Path | Failure:
    """Fetch into a scratch folder, and move the file into the cache only once its id is right."""
    with TemporaryDirectory(dir=cache) as scratch:
        candidate = Path(scratch, "candidate")
        if failure := _transfer(source, origin, candidate):
            return failure
        content_id = blob_id(candidate)
        if content_id not in _accepted_ids(source, origin):
            return Failure.DAMAGED
        path = _cache_path(source, content_id, cache)
        path.parent.mkdir(exist_ok=True)
        return candidate.replace(path)


def _transfer(source: Source, origin: str, target: Path) -> Failure | None:
    if _is_url(origin):
        return _download(f"{origin.rstrip('/')}/{source.name}", target)
    if not origin:
        paper, upstream_path = source.name.split("/", 1)
        return _download(f"{UPSTREAM[paper]}/{upstream_path}", target)
    original = Path(origin).expanduser() / source.name
    if not original.is_file():
        return Failure.ABSENT
    shutil.copyfile(original, target)
    return None


class _Outcome(NamedTuple):
    failure: Failure | None
    may_pass: bool = False
    asked_wait: float = 0.0  # seconds


def _download(url: str, target: Path) -> Failure | None:
    outcome = _request(url, target)
    for pause in PAUSES_S:
        if not outcome.may_pass or outcome.asked_wait > LONGEST_WAIT_S:
            break
        if outcome.asked_wait > 5:
            print(f"Waiting {outcome.asked_wait:.0f} s, as the source asks.", file=sys.stderr)
        time.sleep(max(pause, outcome.asked_wait))
        outcome = _request(url, target)
    return outcome.failure


def _request(url: str, target: Path) -> _Outcome:
    # Imported here: this stage runs on every `dvc repro`, and usually has nothing to download.
    import requests

    try:
        response = requests.get(url, timeout=TIMEOUT_S)
    except requests.exceptions.ChunkedEncodingError:
        return _Outcome(Failure.DAMAGED, may_pass=True)
    except requests.RequestException as error:
        # A network that swallows connections would cost each run one timeout after another.
        return _Outcome(Failure.NO_ANSWER, not isinstance(error, requests.ConnectTimeout))
    if response.ok:
        target.write_bytes(response.content)
        return _Outcome(None)
    if response.status_code == HTTPStatus.NOT_FOUND:
        return _Outcome(Failure.ABSENT)
    wait = _seconds(response.headers.get("Retry-After", ""))
    if wait or response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        return _Outcome(Failure.LIMITED, may_pass=True, asked_wait=wait)
    return _Outcome(Failure.NO_ANSWER, response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR)


def _seconds(retry_after: str) -> float:
    """The header holds seconds or a date."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        return Retry().parse_retry_after(retry_after)
    except InvalidHeader:
        return 0.0
