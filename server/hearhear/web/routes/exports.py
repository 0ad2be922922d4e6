"""Saving a kept meeting as files, and one person's part of it."""

from asyncio import to_thread
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from hearhear.errors import UserError
from hearhear.recordings import erasures, people
from hearhear.report.exports import MEDIA_TYPES, OF_MINUTES, export
from hearhear.report.highlight_selection import choose_cuts
from hearhear.report.highlights import write_highlights
from hearhear.report.pseudonyms import without_names
from hearhear.store.database import create_private
from hearhear.store.disk import refusal
from hearhear.store.tables import SeatRow
from hearhear.web.routes.context import Ended, Facilitator, InReview, Server

router = APIRouter(prefix="/api/rooms/{room_id}/meetings/{meeting_id}", tags=["recordings"])


def _seat(person_id: str, kept: Ended) -> SeatRow:
    for seat in kept.seats():
        if seat.id == person_id:
            return seat
    raise HTTPException(404, "That person is not in this meeting.")


Attendee = Annotated[SeatRow, Depends(_seat)]


@router.get("/exports/{ending}", response_class=Response)
def export_meeting(
    ending: str, kept: InReview, visitor: Facilitator, names: bool = True, appendix: bool = False
) -> Response:
    """Minutes (html, md, txt, docx, outcomes.csv), or for a host data (jsonl, csv, vtt, eaf)."""
    if ending not in MEDIA_TYPES:
        raise HTTPException(404, f"The exports are {', '.join(MEDIA_TYPES)}.")
    if visitor.role != "host" and ending not in OF_MINUTES:
        raise HTTPException(403, "Only a host can export the meeting's data.")
    record = kept.record() if names else without_names(kept.record())
    headers = {"Content-Disposition": f"attachment; filename=meeting.{ending}"}
    return Response(export(record, ending, appendix=appendix), 200, headers, MEDIA_TYPES[ending])


@router.get("/highlights", response_class=FileResponse)
def export_highlights(
    kept: Ended,
    server: Server,
    share: Annotated[float, Query(ge=0.01, le=1)] = 0.2,
    names: bool = True,
) -> FileResponse:
    """The key statements as MP4, with a picture if a camera was recorded."""

    def write(path: Path) -> None:
        record, recording = kept.record(), kept.recording()
        if not recording.sounds:
            raise UserError("Nobody was recorded, so there is nothing to cut.")
        write_highlights(path, record, recording, choose_cuts(record, share), names=names)

    return _once(server, ".mp4", write)


@router.get("/people/{person_id}", response_class=FileResponse)
def export_person(seat: Attendee, kept: Ended, server: Server) -> FileResponse:
    """Export one person's consents, words, indicators, sound and camera as a zip."""
    with server.catalogue.lock(kept.row.id, "media"):
        return _once(server, ".zip", lambda path: people.export_person(kept, seat, path))


@router.delete("/people/{person_id}", status_code=204)
async def erase_person(seat: Attendee, kept: Ended, server: Server) -> None:
    """Erase one person's words, indicators and media, and their voice in everyone else's sound."""
    await server.jobs.cancel_all(lambda job: job.meeting_id == kept.row.id)
    await to_thread(erasures.erase_person, kept, seat)
    server.gate.note_revocation()


def _once(server: Server, ending: str, write: Callable[[Path], None]) -> FileResponse:
    """A file that is deleted when it has been sent."""
    path = server.jobs.new_folder().with_suffix(ending)
    try:
        with server.jobs.exporting():
            create_private(path)
            write(path)
    except BaseException as error:
        path.unlink(missing_ok=True)
        if isinstance(error, OSError):
            raise refusal(error, "write the file") from error
        raise
    return FileResponse(path, filename=f"meeting{ending}", background=BackgroundTask(path.unlink))
