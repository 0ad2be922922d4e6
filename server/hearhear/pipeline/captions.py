"""Keeps the recogniser's inventions out of the transcript."""

import re

from hearhear.models.whisper import Reading

# Whisper puts words to breath and to distant talk, and no one sign gives that away. Three do
# together: unlikely words, its own guess of no speech, and a sound unlike the person's voice.
_MOST_DOUBT = 1.15
_LOOP = re.compile(r"(\b.{2,80}?)\1{2,}.*$")


def caption(reading: Reading, sound_doubt: float) -> str:
    """The words, or nothing if they are probably made up."""
    doubt = reading.p_no_speech - reading.mean_log_probability + sound_doubt
    if doubt > _MOST_DOUBT or not any(map(str.isalnum, reading.text)):
        return ""
    return reading.text if reading.finished else _LOOP.sub(r"\1", reading.text).rstrip(" ,-")
