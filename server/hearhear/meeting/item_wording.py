"""Chooses the quotation that serves as an item's text."""

from collections.abc import Iterable
from typing import NamedTuple

from hearhear.meeting.item_groups import Group
from hearhear.meeting.log import Caption
from hearhear.meeting.phrasing import commitment, is_on_the_spot, is_thin, substance
from hearhear.meeting.sentences import Quote, gist, sentences, task
from hearhear.meeting.transcript import Transcript

_REQUEST_LINES = 3  # how far before "Will do" the task may have been given


class Wording(NamedTuple):
    """People take sides on the lines that it is `about`. The quote comes from its `words`."""

    quote: Quote
    about: list[Caption]
    words: list[Caption]
    conclusion: str = ""
    is_clear: bool = True


def word(group: Group, transcript: Transcript) -> Wording:
    def standing(ids: Iterable[str | None]) -> list[Caption]:
        return [
            transcript.captions[id] for id in dict.fromkeys(ids) if id and transcript.stands(id)
        ]

    def marked(kind: str) -> list[Caption]:
        return standing(mark.id for mark in group.marks if mark.kind == kind)

    def gist_of(lines: list[Caption]) -> Quote:
        return gist(sentences(transcript, lines))

    if group.votes:  # ballots are shown under the exact words that were voted on
        put = transcript.lines(group.votes[-1].statement)
        ids = tuple(line.id for line in put)
        return Wording(Quote(group.votes[-1].text, ids, put[0].speaker, put[0].start), put, put)
    if review := group.review:
        about = standing(review.about) or standing(group.held) or marked(group.marks[0].kind)
        words = standing(review.words) or about
        quote = task(transcript, words) if review.kind == "action" else gist_of(words)
        return Wording(quote, about, words)
    if tasks := marked("action"):
        if is_thin(gist_of(tasks).text):
            near = transcript.around(tasks[0], _REQUEST_LINES)
            tasks = standing(line.id for line in (*near[: near.index(tasks[0])], *tasks))
        quote = task(transcript, tasks)
        is_given = commitment(quote.text) or any(mark.due for mark in group.marks)
        is_poor = is_thin(quote.text) or is_on_the_spot(quote.text) or quote.text.startswith("…")
        return Wording(quote, marked("action"), tasks, is_clear=bool(is_given) and not is_poor)

    proposed, settling = marked("proposal"), standing(mark.id for mark in group.settling)
    about = proposed or marked("question") or standing([group.subject]) or settling
    what = gist_of(about)
    is_clear = not is_thin(what.text) and (bool(proposed) or commitment(what.text) > 0)
    if not settling or about == settling:
        return Wording(
            what, about, about, is_clear=is_clear and bool(proposed or what.stands_alone)
        )
    end = gist_of(settling)
    # The closing words can be the item's text only if it was accepted: "So we drop it, refused"
    # would say the opposite of what happened.
    is_accepted = all(mark.outcome in (None, "accepted") for mark in group.settling)
    # "The motion passes" says nothing by itself, whatever comes after it.
    restates = end.stands_alone and any(s.stands_alone for s in sentences(transcript, settling))
    if (restates and is_accepted) or (
        not is_clear and end.merit > what.merit and (end.is_full or not what.is_full)
    ):
        return Wording(end, about, settling, is_clear=restates)
    says_more = substance(end.text) and commitment(end.text) and end.text not in what.text
    conclusion = end.text if says_more else ""
    return Wording(what, about, about, conclusion, is_clear or bool(conclusion and what.is_full))
