"""The rules for setting the agenda, and for moving from topic to topic."""

from hearhear.errors import UserError
from hearhear.events import Motion
from hearhear.meeting import commands
from hearhear.meeting.checks import check_topic, said
from hearhear.meeting.fold import State
from hearhear.meeting.log import AgendaSet, Fact, Planned, TopicSet


def effects_of(command: commands.TopicCommand, state: State, at: float, seq: int) -> list[Fact]:
    match command:
        case commands.SetAgenda():
            return _agenda(command, state, seq)
        case commands.BeginTopic():
            return _begin(command, state, at, seq)
        case commands.Retitle():
            return _retitle(command, state)


def _agenda(command: commands.SetAgenda, state: State, seq: int) -> list[Fact]:
    named = {item.id for item in command.topics}
    free = [t for t in state.topics.shown.values() if t.source == "facilitator"]
    planned = []
    for place, item in enumerate(command.topics):
        alike = (
            t for t in free if (t.id == item.id) or (t.text == item.text and t.id not in named)
        )
        if known := min(alike, key=lambda topic: topic.id != item.id, default=None):
            free.remove(known)
        motions = tuple(Motion(**dict(each)) for each in item.motions)
        id = known.id if known else f"t{seq}-{place}"
        planned.append(Planned(id=id, text=item.text, motions=motions))
    return [] if planned == state.topics.agenda else [AgendaSet(topics=tuple(planned))]


def _begin(command: commands.BeginTopic, state: State, at: float, seq: int) -> list[Fact]:
    if bool(command.topic) == bool(command.text):
        raise UserError("Give either a topic that is known, or the text of a new one.")
    check_topic(command.topic or None, state)
    if command.utterance:
        at = said(command.utterance, state)[0].start
    elif state.ended is not None:
        raise UserError("This meeting has ended. Say at which line the topic began.")
    topics = state.topics
    there = topics.shown.get(topics.at(at) or "")
    if there and there.source == "facilitator":
        is_there = there.id == command.topic or there.text == command.text
        is_moved = command.utterance and command.topic and there.start != at
        if is_there and not is_moved:
            return []
    begun = TopicSet(id=f"t{seq}", text=command.text, start=at, is_live=not command.utterance)
    if not command.topic:
        return [begun]
    return [begun.model_copy(update=topics.kept(command.topic))]


def _retitle(command: commands.Retitle, state: State) -> list[Fact]:
    topic = state.topics.shown.get(command.topic)
    if not (topic or command.text):
        return []
    check_topic(command.topic, state)
    assert topic
    if topic.source == "facilitator" and topic.text == command.text:
        return []
    start = topic.start if topic.source == "estimated" else None
    named = state.topics.kept(topic.id) | {"text": command.text, "start": start}
    return [TopicSet.model_validate(named)]
