"""From the last event of each type and id, to a log that folds to the same meeting.

Format 1 kept no times for acts and no authors. An answer is put where its words end, and is by
nobody. This file names no class of the server's, so that it goes on working when they change.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

Json = dict[str, Any]
Timed = Iterator[tuple[float, Json]]

_BACKCHANNELS = (  # noqa: SIM905
    "ah all alright hm hmm huh kay mhm mm mmhmm oh ok okay right so sure uh uhhuh um well ya yah "
    "yeah yep yes yup"
).split()


def upgrade() -> None:
    log = op.create_table(
        "log",
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("type", sa.String, nullable=False),
        sa.Column("body", sa.String, nullable=False),
    )
    op.create_table(
        "published",
        sa.Column("type", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("seq", sa.Integer, nullable=False),
    )
    bodies = op.get_bind().scalars(sa.text("SELECT body FROM events ORDER BY seq"))
    rows = [
        {
            "seq": seq,
            "type": fact["type"],
            "body": json.dumps({"seq": seq, "at": at, "fact": fact}, ensure_ascii=False),
        }
        for seq, (at, fact) in enumerate(_Snapshot([*map(json.loads, bodies)]).log(), start=1)
    ]
    op.bulk_insert(log, rows)
    op.execute("INSERT INTO published SELECT type, id, seq FROM events")
    op.drop_table("events")


class _Snapshot:
    def __init__(self, events: list[Json]) -> None:
        self._of: dict[str, dict[str, Json]] = defaultdict(dict)
        for event in events:
            self._of[event["type"]][event["id"]] = event | {"seq": 0}
        self._said = dict(sorted(self._of["utterance"].items(), key=lambda pair: pair[1]["end"]))
        self._chair = self._of["chair"].get("chair", {})
        self._statement_of = {
            id: each
            for each in self._of["statement"].values()
            for id in (each["id"], *each["utterances"])
        }
        self._last = max((line["end"] for line in self._said.values()), default=0)

    def log(self) -> list[tuple[float, Json]]:
        """Facts of one moment stay in the order in which they are made here."""
        facts = [*self._as_they_are(), *self._talk(), *self._estimates(), *self._answers()]
        if self._chair:
            settings = {name: self._chair[name] for name in ("sensitivity", "seating")}
            facts.insert(0, (0, {"type": "settings", **settings}))
            facts.append((self._last, {"type": "settings", "on_record": self._chair["on_record"]}))
        return sorted(facts, key=lambda pair: pair[0])

    def _as_they_are(self) -> Timed:
        for kind, time in ("seat", "joined"), ("health", ""), ("gesture", "end"), ("gaze", "start"):
            yield from ((event.get(time, 0), event) for event in self._of[kind].values())

    def _talk(self) -> Timed:
        """Adds arrivals and departures so that each statement gets the audience that it had."""
        people = self._of["participant"]
        joined = {name: self._of["seat"].get(name, {}).get("joined", 0) for name in people}
        present = dict.fromkeys(people, False)

        def attend(at: float, wanted: dict[str, bool]) -> Timed:
            for name in (name for name in wanted if wanted[name] != present.get(name)):
                present[name] = wanted[name]
                yield at, {"type": "presence", "speaker": name, "present": wanted[name]}

        yield from ((0, {"type": "presence", "speaker": n, "present": False}) for n in people)
        yield from attend(0, {name: not joined[name] for name in people})
        for id, line in self._said.items():
            there = {name: joined[name] <= line["end"] for name in people}
            if statement := self._statement_of.get(id):
                sides = "supporters", "opponents", "abstained", "unanswered"
                audience = {line["speaker"], *(name for side in sides for name in statement[side])}
                there = {name: name in audience for name in people}
            yield from attend(line["end"], there)
            was_said = statement or line["text"] or id in self._of["importance"]
            own = self._statement(id) if was_said else None
            yield (
                line["end"],
                line | {"type": "caption", "typed": self._is_typed(id), "statement": own},
            )
        yield from attend(self._last, {name: each["present"] for name, each in people.items()})

    def _estimates(self) -> Timed:
        """Only flags were kept, so each score gets a threshold that gives its flag."""
        scores = [each for each in self._of["importance"].values() if each["id"] in self._said]
        lowest = min((each["score"] for each in scores if each["important"]), default=1)
        boost = math.exp(4 * self._chair.get("sensitivity", 0.5) - 2)
        for each in scores:
            cut = lowest if each["important"] else max(lowest, each["score"] + 0.001)
            cut = min(max(cut - 0.0005, 0), 1)
            threshold = boost * cut / (boost * cut + 1 - cut)
            score = {"type": "score", "threshold": threshold, "rationed": False}
            yield self._end(each["id"]), each | score
        for stance in self._stances(confirmed=False):
            at = self._end(stance["statement"], stance["response"])
            yield at, stance | {"backchannel": self._is_backchannel(stance)}

    def _answers(self) -> Timed:
        """Each typed statement was a vote. Of spoken ones, only one that is still open is known."""
        question = self._chair.get("question") or ""
        put = [id for id in self._said if self._is_typed(id) and self._said[id]["text"]]
        put = [id for id in put if id != question] + [question] * (question in self._said)
        votes = {self._statement(id): f"v-{id}" for id in put}
        for id in put:
            ids = self._statement_of[id]["utterances"] if id in self._statement_of else [id]
            at = self._last if id == question else self._end(id)
            words = {each: self._said[each]["text"] for each in ids}
            about: Json = {"statement": self._statement(id), "utterance": id, "words": words}
            yield at, {"type": "vote opened", "id": f"v-{id}", **about}
            if id != question:
                yield at, {"type": "vote closed", "id": f"v-{id}"}
        latest = defaultdict[str, float](float)
        for stance in self._stances(confirmed=True):
            id, name, statement = (
                stance["statement"],
                stance["speaker"],
                self._statement(stance["statement"]),
            )
            latest[name] = max(latest[name], self._end(id, stance["response"]))
            about = {"statement": statement, "utterance": id, "vote": votes.get(statement)}
            yield latest[name], stance | {"type": "answered", **about}

    def _stances(self, *, confirmed: bool) -> Iterator[Json]:
        for stance in self._of["stance"].values():
            is_whole = all(
                id in self._said for id in (stance["statement"], stance["response"]) if id
            )
            if is_whole and ("confirmed" in stance["evidence"]) == confirmed:
                yield stance

    def _is_backchannel(self, stance: Json) -> bool:
        """The bundle's backchannel words are not known here, so the stored status decides."""
        statement = self._statement_of.get(stance["statement"])
        if stance["label"] != "support" or not (stance["response"] and statement):
            return False
        if statement["status"] != "contested" and len(statement["supporters"]) == 1:
            return bool(statement["status"] != "agreed")
        text = self._said[stance["response"]]["text"].casefold()
        words = "".join(c for c in text if c.isalnum() or c.isspace()).split()
        return statement["status"] == "unanswered" or set(words) <= set(_BACKCHANNELS)

    def _is_typed(self, id: str) -> bool:
        line = self._said[id]
        return bool(line["speaker"] == "Facilitator" and line["start"] == line["end"])

    def _statement(self, id: str) -> str:
        return str(self._statement_of[id]["id"]) if id in self._statement_of else id

    def _end(self, *ids: str | None) -> float:
        return float(max(self._said[id]["end"] for id in ids if id))
