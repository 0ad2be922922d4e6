"""The folder of exported encoders, which is filled on first use."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from rich.console import Console

from hearhear.errors import UserError
from hearhear.models.revisions import pinned_revision

REFUSAL_FILE = "refusal.txt"
_SIZES_FILE = "sizes.json"
_FIRST_VERSION = 3
# Raise an exporter's version when its output changes.
_VERSIONS = {"hearhear.models.export.whisper": 6, "hearhear.models.export.segmentation": 4}


def cache_folder() -> Path:
    return Path(os.environ.get("HEARHEAR_CACHE") or user_cache_path("hearhear", appauthor=False))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def exported(
    exporter: str, name: str, revision: str | None = None, **arguments: int | Path
) -> Path:
    """The folder that the module `exporter` fills with `export(folder, name, revision, ...)`.

    The export runs once, in a subprocess, so that its memory and imports leave with it.
    """
    if Path(name).is_dir():
        name = str(Path(name).resolve())
    revision = revision or pinned_revision(name)
    request = {"name": name, "revision": revision, **arguments}
    # A file counts by its contents, so that the cache can be copied to another machine.
    key = json.dumps(request, sort_keys=True, default=checksum)
    version = _VERSIONS.get(exporter, _FIRST_VERSION)
    digest = hashlib.sha256(f"{version} {exporter} {key}".encode()).hexdigest()
    folder = cache_folder() / "encoders" / f"{Path(name).name}-{digest[:10]}"
    if _is_whole(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_whole(folder):
                _export(exporter, name, json.dumps(request, default=str), folder)
    except OSError as error:
        raise UserError(
            f"Cannot write to the model cache {cache_folder()}: {error.strerror}. "
            "Set HEARHEAR_CACHE to a writable folder with 1 GB free."
        ) from error
    return folder


def _sizes(folder: Path) -> str:
    files = sorted(path for path in folder.iterdir() if path.name != _SIZES_FILE)
    return json.dumps({path.name: path.stat().st_size for path in files})


def _is_whole(folder: Path) -> bool:
    record = folder / _SIZES_FILE
    return record.is_file() and record.read_text(encoding="utf-8") == _sizes(folder)


def _export(exporter: str, name: str, request: str, folder: Path) -> None:
    draft = Path(f"{folder}.draft")
    for stale in draft, folder:
        shutil.rmtree(stale, ignore_errors=True)
    draft.mkdir()
    console = Console(stderr=True, markup=False, highlight=False)
    console.print(f"Fetching {name} and converting it to ONNX. This happens once.")
    began = time.monotonic()
    command = [sys.executable, "-m", "hearhear.models.export", exporter, str(draft), request]
    if subprocess.run(command, check=False).returncode:
        refusal = draft / REFUSAL_FILE
        raise UserError(
            refusal.read_text(encoding="utf-8")
            if refusal.is_file()
            else f"Converting {name} failed for the reason above. Run the command again to retry."
        )
    (draft / _SIZES_FILE).write_text(_sizes(draft), encoding="utf-8")
    draft.rename(folder)
    console.print(f"{name} is ready ({time.monotonic() - began:.0f} s).")
