"""Importing a recording into a room, and analysing a kept meeting again."""

import shutil
import time
from asyncio import to_thread
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Annotated, BinaryIO
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request
from fastapi.routing import APIRoute
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from hearhear.errors import UserError
from hearhear.events import MOST_PEOPLE
from hearhear.pipeline import Models
from hearhear.pipeline.workers import Workers
from hearhear.recordings.importing import import_meeting
from hearhear.recordings.reanalysis import analyse_again
from hearhear.sources.limits import MOST_FILES, MOST_UPLOAD_BYTES
from hearhear.sources.replay import Progress
from hearhear.store.database import create_private
from hearhear.store.disk import DiskFullError, refusal
from hearhear.store.events import RESERVED_BYTES
from hearhear.store.tables import MeetingRow
from hearhear.web.access import Visitor
from hearhear.web.jobs import Job
from hearhear.web.messages import JobInfo, NewImport, RoomSettings, Terms
from hearhear.web.routes.context import Ended, RoomHost, Server

router = APIRouter(prefix="/api/rooms/{room_id}", tags=["recordings"])

_TOO_LARGE = f"An upload can be {MOST_UPLOAD_BYTES // 10**9} GB at most. Use `hearhear replay`."
# Its own thread, so that live speech never waits behind an import's.
_BACKGROUND = Workers(threads=1)


class _UploadRoute(APIRoute):
    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        await RequestBodyLimitMiddleware(super().handle, MOST_UPLOAD_BYTES)(scope, receive, send)


async def _job(job_id: str, visitor: RoomHost, server: Server) -> Job:
    for job in await server.jobs.of(visitor.room.id):
        if job.id == job_id:
            return job
    raise HTTPException(404, "That import has finished, or was cancelled.")


OwnJob = Annotated[Job, Depends(_job)]


@router.get("/jobs")
async def list_jobs(visitor: RoomHost, server: Server) -> list[JobInfo]:
    """List the room's imports and analyses, apart from those that have succeeded."""
    return [_info(job) for job in await server.jobs.of(visitor.room.id)]


@router.post("/jobs", status_code=201)
async def begin_import(new: NewImport, visitor: RoomHost, server: Server) -> JobInfo:
    """Create an import. Then upload each file to it, and start it."""
    _terms(server, visitor)
    if new.size > MOST_UPLOAD_BYTES:
        raise UserError(_TOO_LARGE)
    return _info(await server.jobs.add(visitor.room.id, new.title))


async def send_file(
    job: OwnJob,
    request: Request,
    name: Annotated[str, Query(max_length=1000)] = "",
    hearhear_name: Annotated[str, Header(max_length=3000)] = "",
) -> None:
    """The body is the file. `name` is its path within the folder that is imported.

    That is often a person's name. Percent-encoded in `Hearhear-Name`, it reaches no proxy's log.
    """
    name = name or unquote(hearhear_name)
    _check_uploading(job)
    path, job.files = _place(job, name), job.files + 1
    if job.files > MOST_FILES:
        raise UserError(f"An import can have {MOST_FILES} files at most.")
    try:
        await to_thread(create_private, path)
        with await to_thread(path.open, "wb") as file:
            async for chunk in request.stream():
                _check_uploading(job)
                job.size, job.touched = job.size + len(chunk), time.monotonic()
                if job.size > MOST_UPLOAD_BYTES:
                    raise UserError(_TOO_LARGE)
                await to_thread(_write, file, chunk, path)
    except OSError as error:
        raise refusal(error, f"keep {name}") from error
    except ClientDisconnect:
        await to_thread(path.unlink, missing_ok=True)


router.add_api_route(
    "/jobs/{job_id}/files",
    send_file,
    methods=["PUT"],
    status_code=204,
    route_class_override=_UploadRoute,
)


@router.post("/jobs/{job_id}/start", status_code=202)
async def start_import(
    job: OwnJob,
    visitor: RoomHost,
    server: Server,
    speakers: Annotated[int | None, Query(ge=1, le=MOST_PEOPLE)] = None,
) -> None:
    """`speakers` is how many people speak, if it is one mixed recording."""
    terms = _terms(server, visitor)
    models = await _models(server, visitor, terms)
    _check_uploading(job)
    if not job.files:
        raise UserError("No file has been sent.")
    row = MeetingRow(
        id=job.id,
        room_id=visitor.room.id,
        terms=terms.model_dump(),
        retention_days=terms.retention_days,
        title=job.title,
        imported=True,
        ended=True,
    )
    vocabulary = RoomSettings(**visitor.room.settings).vocabulary
    work = partial(import_meeting, server.catalogue, row, job.upload, models, vocabulary, speakers)
    server.jobs.start(job, work)


@router.delete("/jobs/{job_id}", status_code=204)
async def cancel_job(job: OwnJob, server: Server) -> None:
    await server.jobs.cancel(job)


@router.post("/meetings/{meeting_id}/analysis", status_code=202)
async def analyse_meeting_again(kept: Ended, visitor: RoomHost, server: Server) -> JobInfo:
    """Analyse a meeting with the current model. Captions, corrections and votes stay."""
    models = await _models(server, visitor, server.meetings.info(kept.row).terms, kept.row.language)

    def work(progress: Progress) -> None:
        with server.catalogue.lock(kept.row.id):
            analyse_again(kept, models, progress)

    job = await server.jobs.add(visitor.room.id, kept.row.title or "A kept meeting", kept.row.id)
    server.jobs.start(job, work)
    return _info(job)


def _terms(server: Server, visitor: Visitor) -> Terms:
    """The terms under which an import would be kept."""
    terms = server.policy.terms(RoomSettings(**visitor.room.settings))
    if not terms.retention_days:
        raise UserError("This room keeps nothing, so it cannot keep an import. See its settings.")
    return terms


async def _models(
    server: Server, visitor: Visitor, terms: Terms, language: str | None = None
) -> Models:
    language = language or RoomSettings(**visitor.room.settings).language
    models = await server.meetings.models(language)
    return replace(models, workers=_BACKGROUND, words_only=terms.words_only)


def _info(job: Job) -> JobInfo:
    return JobInfo.model_validate(job, from_attributes=True)


def _check_uploading(job: Job) -> None:
    if job.state != "uploading" or job.is_cancelled:
        raise UserError("That import has started, or was cancelled.")


def _place(job: Job, name: str) -> Path:
    parts = PurePosixPath(name).parts
    is_plain = all(part not in ("/", "..") and not {"\\", "\0"} & set(part) for part in parts)
    path = job.upload.joinpath(*parts)
    if not (parts and is_plain and path.is_relative_to(job.upload)):
        raise UserError("A file's name must be a path within the folder that is imported.")
    return path


def _write(file: BinaryIO, chunk: bytes, path: Path) -> None:
    if shutil.disk_usage(path.parent).free < RESERVED_BYTES:
        raise DiskFullError
    file.write(chunk)
