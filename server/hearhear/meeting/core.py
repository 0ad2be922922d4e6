"""Routes each observation through the parts of a meeting."""

import math

from hearhear.events import Event, Gesture, Importance, Stance, Utterance
from hearhear.meeting.attendance import Attendance
from hearhear.meeting.importance import Importances
from hearhear.meeting.judge import Judge, Judgement, Thresholds
from hearhear.meeting.nods import Nods
from hearhear.meeting.observations import Joined, Left, Observation, Sound, Speech
from hearhear.meeting.stances import Stances
from hearhear.meeting.tally import Tally
from hearhear.meeting.timeline import Scene, Timeline, Turn


class Meeting:
    """The same observations in the same order always give the same events."""

    def __init__(self, bundle: Judge, language: str = "en") -> None:
        self._bundle = bundle
        self._language = language.split("-")[0].lower()
        self._understood = self._language in bundle.languages
        thresholds = bundle.thresholds(self._language) if self._understood else Thresholds()
        self._timeline = Timeline()
        self._attendance = Attendance()
        self._stances = Stances(self._timeline, self._judge, thresholds)
        self._nods = Nods(self._timeline)
        self._importances = Importances(self._timeline, self._judge, thresholds)
        self._tally = Tally(bundle.bare_words)

    def observe(self, observation: Observation) -> list[Event]:
        match observation:
            case Joined(speaker):
                return [*self._attendance.mark(speaker, present=True)]
            case Left(speaker):
                return [*self._attendance.mark(speaker, present=False)]
            case Gesture():
                self._timeline.add_gesture(observation)
                return [observation, *self._counted(self._nods.seen(observation))]
            case Sound() | Speech() if self._timeline.is_closed(observation.id):
                return []
            case Sound():
                return self._sound(observation)
            case Speech():
                return self._speech(observation)

    def finish(self) -> list[Event]:
        """Makes final whatever is still provisional."""
        events = []
        for turn in list(self._timeline.open.values()):
            last = Speech(turn.id, turn.speaker, turn.start, turn.end, turn.text, final=True)
            events += self._speech(last)
        return events + self._flagged(self._importances.revise(math.inf))

    def _sound(self, sound: Sound) -> list[Event]:
        known = self._timeline.open.get(sound.id)
        text = known.text if known else ""
        turn = self._timeline.update(
            Speech(sound.id, sound.speaker, sound.start, sound.end, text, audio=sound.audio)
        )
        introduction = [] if known else [*self._attendance.meet(turn.speaker), _caption(turn)]
        return [*introduction, *self._stances.heard(turn)]

    def _speech(self, speech: Speech) -> list[Event]:
        turn = self._timeline.update(speech)
        events: list[Event] = [*self._attendance.meet(turn.speaker), _caption(turn)]
        if not turn.final:
            return events
        if turn.text:
            scene = self._timeline.scene(turn)
            judgement = self._judge(scene)
            events += self._tally.add_turn(turn, self._attendance.present)
            events += self._flagged(self._importances.closed(turn, judgement))
            events += self._counted(self._stances.closed(scene, judgement))
            events += self._attendance.add_turn(turn)
        events += self._counted(self._stances.settle() + self._nods.closed(turn))
        return events + self._flagged(self._importances.revise(turn.end))

    def _judge(self, scene: Scene) -> Judgement:
        return self._bundle.judge(scene, self._language) if self._understood else Judgement()

    def _counted(self, stances: list[Stance]) -> list[Event]:
        events: list[Event] = []
        for stance in stances:
            response = self._timeline[stance.response] if stance.response else None
            at = (response or self._timeline[stance.statement]).start
            events += [stance, *self._tally.add_stance(stance, response, at)]
        return events

    def _flagged(self, importances: list[Importance]) -> list[Event]:
        events: list[Event] = []
        for importance in importances:
            events += [importance, *self._tally.add_importance(importance)]
        return events


def _caption(turn: Turn) -> Utterance:
    return Utterance(
        id=turn.id,
        speaker=turn.speaker,
        start=turn.start,
        end=turn.end,
        text=turn.text,
        final=turn.final,
    )
