"""The files that `hearhear replay` writes. None replaces anything until it is complete."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from hearhear.errors import UserError


def check_ending(option: str, path: Path, endings: Collection[str]) -> None:
    if path.suffix.lower() not in endings:
        raise UserError(f"{option} cannot write {path}. End its name in {', '.join(endings)}.")


def check_outputs(outputs: list[Path], source: Path, inputs: Collection[Path]) -> None:
    """Checks the output paths before the analysis, so that a mistyped one does not waste it."""
    from hearhear.sources.names import is_media, is_transcript

    for number, path in enumerate(outputs):
        if path.resolve() in {each.resolve() for each in outputs[:number]}:
            raise UserError(f"{path} is named for two outputs. Give each its own file.")
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise UserError(f"{path} is part of the recording. Name another file.")
        if path.resolve().parent == source.resolve() and (is_media(path) or is_transcript(path)):
            raise UserError(
                f"In the recording's folder, {path} would be read as part of the meeting next "
                "time. Write it somewhere else."
            )
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder" if path.is_dir() else "there is no such folder"
            raise UserError(f"Cannot write {path}: {cause}. Name another file.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives the path to write. A pipe or a device, such as /dev/stdout, is written directly."""
    is_direct = path.is_symlink() or (path.exists() and not path.is_file())
    draft = path if is_direct else path.with_name(f".{secrets.token_hex(4)}{path.suffix}")
    try:
        yield draft
        if not is_direct:
            draft.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Name another file.") from error
    finally:
        if not is_direct:
            draft.unlink(missing_ok=True)
