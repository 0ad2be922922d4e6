"""Finishes a bundle: its manifest, checksums and model card."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from hearhear.bundles.manifest import ANY_LANGUAGE, MANIFEST_FILE, Manifest
from hearhear.corpus_layout import BACKCHANNEL, Meeting, Split
from hearhear.errors import UserError
from hearhear.estimates.classifier import primary_language
from hearhear.models.cache import checksum
from hearhear.spelling import letters

_CARD_FILE = "README.md"
_BARE_WORDS = {
    "en": "yeah yes yep yup ya yah okay ok kay mm mhm hmm hm uh um huh oh ah so well right alright "
    "all sure",
    "de": "ja jo okay ok gut genau aha ach so also mm mhm hm äh ähm",
    "es": "sí ya vale okay ok claro bueno bien ajá ah eh mm",
    "fr": "oui ouais okay ok daccord bon bien voilà ah euh mm hm",
    "ja": "はい うん ええ あ ああ あー へえ へー ふーん ほう なるほど そう です ね か",
}
_COMMON_BACKCHANNEL = 0.01  # of a corpus's backchannels


def prepare(out: Path) -> None:
    """Fails before hours of training rather than after."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        (out / _CARD_FILE).touch()
    except OSError as error:
        raise UserError(f"Cannot write the bundle to {out}: {error.strerror}.") from error


def labelled_split(meetings: Sequence[Meeting], split: Split, *fields: str) -> list[Meeting]:
    """Some of its meetings must have one of the `fields`."""
    chosen = [meeting for meeting in meetings if meeting.split == split]
    if not any(getattr(meeting, field) for meeting in chosen for field in fields):
        raise UserError(
            f'The corpus has no labelled responses in its "{split}" split. Set "split" and '
            f"{' or '.join(fields)} in its meeting files."
        )
    return chosen


def voted_split(meetings: Sequence[Meeting], split: Split | None) -> list[Meeting]:
    """The meetings whose importance votes may be learnt from. None takes every split."""
    chosen = [
        meeting
        for meeting in meetings
        if split in (None, meeting.split)
        and meeting.train_on_votes
        and any(said.votes for said in meeting.utterances)
    ]
    if not chosen:
        where = f' in its "{split}" split' if split else ""
        raise UserError(
            f'The corpus has no importance votes to train on{where}. Set "split" and the '
            'utterances\' "votes" in its meeting files.'
        )
    return chosen


def languages_of(meetings: Sequence[Meeting]) -> tuple[str, ...]:
    return tuple(sorted({primary_language(meeting.language) for meeting in meetings}))


def bare_words_of(meetings: Sequence[Meeting]) -> tuple[str, ...]:
    """The usual ones of its languages, and whatever the corpus commonly marks as a backchannel."""
    heard = Counter(
        letters(said.text)
        for meeting in meetings
        for said in meeting.utterances
        if said.act == BACKCHANNEL
    )
    common = {word for word, count in heard.items() if count >= _COMMON_BACKCHANNEL * heard.total()}
    usual = (_BARE_WORDS.get(language, "").split() for language in languages_of(meetings))
    return tuple(sorted(common.union(*usual)))


def seal(out: Path, manifest: Manifest, meetings: Sequence[Meeting], notes: Sequence[str]) -> None:
    """The manifest comes last, so a folder that has one is complete."""
    # A corpus that is named twice still counts once.
    distinct = {(meeting.credit or meeting.source, meeting.id): None for meeting in meetings}
    sources = Counter(credit for credit, _ in distinct)
    origin = f", fine-tuned from `{manifest.text_encoder}`" if manifest.text_encoder else ""
    card = [
        f"# {out.name}",
        f"A hearhear model bundle from the {manifest.recipe} recipe{origin}. "
        f"Languages: {', '.join(manifest.languages).replace(ANY_LANGUAGE, 'any')}. "
        f"Inputs: {', '.join(manifest.inputs)}. "
        f"Labels: {', '.join(manifest.labels) or 'importance alone'}.",
        "Each output is an estimate about one utterance. It says nothing of a "
        "person's emotions, attention or worth. Measure it with `hearhear evaluate`.",
        "## Training data",
        "\n".join(f"- {credit}: {count} meetings" for credit, count in sources.items()),
        "## Training",
        "\n".join(f"- {note}" for note in notes),
    ]
    (out / _CARD_FILE).write_text("\n\n".join(card) + "\n", encoding="utf-8")
    checksums = {name: checksum(out / name) for name in manifest.files}
    sealed = manifest.model_copy(update={"checksums": checksums})
    (out / MANIFEST_FILE).write_text(sealed.model_dump_json(indent=2) + "\n", encoding="utf-8")
