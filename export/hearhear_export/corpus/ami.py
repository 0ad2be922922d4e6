"""Converts the manual annotations of the AMI Meeting Corpus.

Utterances are dialogue acts, or are cut at pauses where a meeting has none. Responses are the
argumentation relations between two speakers: 2,395 train, 662 dev and 478 test. Replies are the
adjacency pairs, votes the extractive summary, and gazes the focus of attention, in which the table
is "down". Media files are named like ES2004a.Headset-0.wav and ES2004a.Closeup1.avi.
"""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from hearhear.corpus_layout import (
    BACKCHANNEL,
    HeadGesture,
    Look,
    Media,
    Meeting,
    Person,
    Response,
    Span,
    Split,
    Utterance,
    Word,
)
from hearhear.events import Label
from hearhear_export.corpus.archive import Archive
from hearhear_export.corpus.cuts import at_pauses
from hearhear_export.corpus.labels import labelled
from hearhear_export.corpus.nxt import Documents

CREDIT = "AMI Meeting Corpus (AMI Consortium; Carletta et al. 2005; Rienks et al. 2005), CC BY 4.0"
_SPLITS: dict[str, Split] = {
    **dict.fromkeys(["ES2003", "ES2011", "IS1008", "TS3004", "TS3006"], "dev"),
    **dict.fromkeys(["ES2004", "ES2014", "IS1009", "TS3003", "TS3007"], "test"),
}
_ACTS = {
    "bck": BACKCHANNEL,
    "stl": "stall",
    "fra": "fragment",
    "inf": "inform",
    "sug": "suggest",
    "ass": "assess",
    "off": "offer",
    "und": "acknowledge",
    "el.inf": "question",
    "el.sug": "ask for ideas",
    "el.ass": "ask for opinions",
    "el.und": "question",
    "be.pos": "social",
    "be.neg": "social",
}
_STANCES: dict[str, Label] = {"POS": "support", "NEG": "oppose"}
_MEANINGS: dict[str, Label] = {"concord_signal": "support", "discord_signal": "oppose"}


def convert(path: Path, media: Path | None = None) -> Iterator[Meeting]:
    """`media` is a folder with the corpus's headset and close-up files, at any depth."""
    archive = Archive(path)
    transcribed = {name.split(".")[0] for name in archive.names("words")}
    files = {file.name: file.absolute() for file in media.rglob("*")} if media else {}
    for listing in archive.xml("corpusResources/meetings.xml"):
        if listing.get("observation") in transcribed:
            yield labelled(_Reader(archive, listing).meeting(files), "ami")


class _Reader:
    def __init__(self, archive: Archive, listing: Element) -> None:
        self._id = listing.attrib["observation"]
        self._seats = {seat.get("nxt_agent", ""): seat for seat in listing}
        self._documents = Documents(archive)
        self._words: dict[Element, Word] = {}
        self._said: dict[Element, Utterance] = {}
        for ontology in "da", "ap", "ar":
            self._documents.load(f"ontologies/{ontology}-types.xml")

    def meeting(self, files: dict[str, Path]) -> Meeting:
        transcripts = [self._transcript(speaker) for speaker in self._seats]
        acts = self._units("dialogueActs", "dialog-act")
        self._units("argumentation/ae", "argumentstructs")
        self._mark_summary(acts)
        meeting = Meeting(
            id=self._id,
            source="AMI",
            group=self._id[:6],
            split=_SPLITS.get(self._id[:6], "train"),
            language="en",
            credit=CREDIT,
            people=tuple(self._person(speaker, files) for speaker in sorted(self._seats)),
            utterances=tuple(self._said[act] for act in acts) or tuple(filter(None, transcripts)),
            responses=tuple(dict.fromkeys(self._responses())),  # four are annotated twice
            replies=tuple(self._replies()),
            gestures=tuple(self._gestures()),
            gazes=tuple(self._gazes()),
        )
        return meeting if acts else at_pauses(meeting)

    def _person(self, speaker: str, files: dict[str, Path]) -> Person:
        seat = self._seats[speaker]
        audio = files.get(f"{self._id}.Headset-{seat.get('channel')}.wav")
        video = files.get(f"{self._id}.{seat.get('camera')}.avi")
        return Person(
            name=speaker,
            audio=Media(path=audio) if audio else None,
            video=Media(path=video) if video else None,
        )

    def _transcript(self, speaker: str) -> Utterance | None:
        elements = self._documents.load(f"words/{self._id}.{speaker}.words.xml")
        end = 0.0
        for element in elements:
            # A few words have no times, and stand where the one before ended.
            start = self._documents.seconds(element, "starttime", end)
            end = max(start, self._documents.seconds(element, "endtime", start))
            if element.tag == "w" and element.text:
                self._words[element] = Word(start, end, element.text)
        return self._utterance(speaker, elements)

    def _utterance(self, speaker: str, elements: list[Element]) -> Utterance | None:
        words: list[Word] = []
        for element in elements:
            word = self._words.get(element)
            if word and not element.get("punc"):
                words.append(word)
            elif word and words:
                words[-1] = words[-1]._replace(text=words[-1].text + word.text)
        if not words:
            return None
        return Utterance(
            speaker=speaker,
            start=words[0].start,
            end=max(word.end for word in words),
            text=" ".join(word.text for word in words),
            words=tuple(words),
        )

    def _units(self, folder: str, layer: str) -> list[Element]:
        units = []
        for speaker in self._seats:
            name = f"{folder}/{self._id}.{speaker}.{layer}.xml"
            for unit in self._documents.load(name, optional=True):
                if said := self._utterance(speaker, self._documents.children(unit)):
                    self._said[unit] = said
                    units.append(unit)
        return units

    def _mark_summary(self, acts: list[Element]) -> None:
        documents = self._documents
        summaries = documents.load(f"extractive/{self._id}.extsumm.xml", optional=True)
        chosen = {act for summary in summaries for act in documents.children(summary)}
        for act in acts:
            name = _ACTS.get(documents.type_name(act, "da-aspect"), "other")
            votes = {"summary": act in chosen} if chosen else {}
            self._said[act] = self._said[act].model_copy(update={"act": name, "votes": votes})

    def _relations(self, name: str) -> Iterator[tuple[Utterance, Utterance, Label]]:
        for relation in self._documents.load(name, optional=True):
            ends = [self._documents.pointer(relation, role) for role in ("source", "target")]
            said = [self._said[end] for end in ends if end in self._said]
            if len(said) == 2 and said[0].speaker != said[1].speaker:
                yield said[0], said[1], _STANCES.get(self._documents.type_name(relation), "neutral")

    def _responses(self) -> Iterator[Response]:
        name = f"argumentation/ar/{self._id}.argumentationrels.xml"
        for statement, response, label in self._relations(name):
            yield Response(statement=_span(statement), response=_span(response), label=label)

    def _replies(self) -> Iterator[Response]:
        name = f"dialogueActs/{self._id}.adjacency-pairs.xml"
        for statement, response, label in self._relations(name):
            # AMI's adjacency pairs label any plain answer as positive.
            if statement.act == "question" or (label == "support" and response.act != "assess"):
                label = "neutral"
            yield Response(statement=_span(statement), response=_span(response), label=label)

    def _gestures(self) -> Iterator[HeadGesture]:
        for speaker in self._seats:
            name = f"headGesture/{self._id}.{speaker}.head.xml"
            for head in self._documents.load(name, optional=True):
                if head.get("form") in {"nod", "shake"}:
                    start = self._documents.seconds(head, "starttime", 0)
                    yield HeadGesture(
                        speaker=speaker,
                        start=start,
                        end=max(start, self._documents.seconds(head, "endtime", start)),
                        kind="nod" if head.get("form") == "nod" else "shake",
                        meaning=_MEANINGS.get(head.get("type", ""), "neutral"),
                    )

    def _gazes(self) -> Iterator[Look]:
        for speaker in self._seats:
            for focus in self._documents.load(f"focus/{self._id}.{speaker}.foa.xml", optional=True):
                start = self._documents.seconds(focus, "starttime", 0)
                target = focus.get("nxt_agent")
                yield Look(
                    speaker=speaker,
                    start=start,
                    end=max(start, self._documents.seconds(focus, "endtime", start)),
                    direction="down" if focus.get("place") == "table" else "front",
                    target=target if target in self._seats else None,
                )


def _span(said: Utterance) -> Span:
    return Span(speaker=said.speaker, start=said.start, end=said.end)
