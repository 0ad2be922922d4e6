from hearhear_export.context.interludes import INTERLUDE, with_interludes
from hearhear_export.corpus.cuts import Finder
from hearhear_export.corpus.written import written_meetings


def labelled_words(meeting):
    finder, said = Finder(meeting.utterances), meeting.utterances
    return [
        [
            said[index].text
            for span in (pair.statement, pair.response)
            for index in finder.covered(span)
        ]
        for pair in meeting.responses
    ]


def test_a_drill_keeps_its_labels_amid_borrowed_talk():
    meetings = written_meetings()
    drills = [meeting for meeting in meetings if meeting.drill][:30]
    borrowed = []
    for drill, mixed in zip(drills, with_interludes(drills, meetings[:5]), strict=True):
        assert labelled_words(mixed) == labelled_words(drill)
        starts = [said.start for said in mixed.utterances]
        assert starts == sorted(starts)
        borrowed += [said for said in mixed.utterances if said.act == INTERLUDE]
    assert len(borrowed) > 1000
    assert not any(said.votes for said in borrowed)
