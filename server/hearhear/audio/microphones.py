"""Notices microphones that give no sound at all, and says which ones hear each other."""

from collections.abc import Mapping

import numpy as np

from hearhear.events import Health
from hearhear.signals import Samples
from hearhear.wording import N_

_FAINTEST = 4 / 32768  # a working microphone's own hiss is louder
_DEAD_SECONDS = 15


class Microphones:
    def __init__(self) -> None:
        self._last_sound: dict[str, float] = {}
        self._dead: set[str] = set()
        self._crossed: set[str] = set()
        self.gated: set[str] = set()

    def crossed(self, names: set[str]) -> list[Health]:
        """Health events for a change in which microphones hear each other."""
        if names == self._crossed:
            return []
        self._crossed = names
        if not names:
            message = "No microphones hear each other any more."
            return [Health(id="crosstalk", state="ok", message=message)]
        *others, last = sorted(names)
        message = N_(
            "The microphones of {names} and {last} hear each other, or one "
            "loudspeaker. Speech with no clear owner gives nobody a stance. Headsets would help."
        ).format(names=", ".join(others), last=last)
        return [Health(id="crosstalk", state="broken", message=message)]

    def check(self, time: float, audio: Mapping[str, Samples]) -> list[Health]:
        news = []
        for speaker in self._last_sound.keys() - audio.keys():
            self._last_sound[speaker] = time  # muted on purpose
        for speaker, samples in audio.items():
            is_excused = speaker not in self._last_sound or speaker in self.gated
            if is_excused or np.abs(samples).max() > _FAINTEST:
                news += self.forget(speaker)
                self._last_sound[speaker] = time
            elif time - self._last_sound[speaker] > _DEAD_SECONDS and speaker not in self._dead:
                self._dead.add(speaker)
                message = N_(
                    "No sound comes from {name}'s microphone. It may be switched off or broken."
                ).format(name=speaker)
                news.append(
                    Health(id=_id(speaker), state="broken", speaker=speaker, message=message)
                )
        return news

    def forget(self, speaker: str) -> list[Health]:
        self._last_sound.pop(speaker, None)
        if speaker not in self._dead:
            return []
        self._dead.remove(speaker)
        message = f"{speaker}'s microphone is no longer reported as silent."
        return [Health(id=_id(speaker), state="ok", speaker=speaker, message=message)]


def _id(speaker: str) -> str:
    return f"microphone:{speaker}"
