"""The media files in one meeting's folder, each named after its owner's seat."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hearhear.store.media.sound import silence, sound_seconds
from hearhear.store.media.video import wipe

WHOLE_ROOM = "room"  # the owner of an imported recording of everyone together

_MARGIN_SECONDS = 0.25  # a word's soft edges, and its echo in the other microphones

Span = tuple[float, float]


@dataclass(frozen=True, slots=True)
class MediaFiles:
    folder: Path

    def sound(self, owner: str) -> Path:
        return self.folder / f"{owner}.wav"

    def video(self, owner: str) -> Path:
        return self.folder / f"{owner}.ts"

    @property
    def copies(self) -> Path:
        """The folder of playback copies. It is deleted on any erasure, and rebuilt on demand."""
        return self.folder / "playback"

    def seconds(self) -> float:
        """Where the longest sound ends."""
        return max(map(sound_seconds, self.folder.glob("*.wav")), default=0)

    def remove(self, owner: str) -> None:
        self._drop_copies()
        self.sound(owner).unlink(missing_ok=True)
        self.video(owner).unlink(missing_ok=True)

    def silence(self, spans: Iterable[Span]) -> None:
        """Silences the spans in every file, because the neighbours' microphones heard them too."""
        self._drop_copies()
        files = list(self.folder.glob("*.wav"))
        for start, end in spans:
            for file in files:
                silence(file, start - _MARGIN_SECONDS, end + _MARGIN_SECONDS)

    def strike(self, seen_in: Iterable[str], start: float, end: float) -> None:
        """Erases a stretch from everyone's sound, and from the video of the owners in `seen_in`."""
        self.silence([(start, end)])
        for video in filter(Path.exists, map(self.video, seen_in)):
            wipe(video, start, end)

    def _drop_copies(self) -> None:
        if self.copies.exists():
            shutil.rmtree(self.copies)
