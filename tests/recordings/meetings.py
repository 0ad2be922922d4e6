"""Meetings to keep: one imported through the API, and what reads them back."""

import io

import numpy as np
from scipy.io import wavfile

from hearhear.signals import SAMPLE_RATE
from tests.scenes import AGREEMENT, scene, write_folder
from tests.sources.files import write_media
from tests.web.servers import ADMIN, eventually


def clock_picture(time):
    """A picture whose red channel encodes the time."""
    return np.full((48, 64, 3), (12 * time, 0, 90), np.uint8)


def write_meeting(folder):
    microphones = scene(*AGREEMENT, ("Dan", 9, "disagree"), seconds=18, leak_db=-25)
    write_folder(folder, microphones)
    write_media(folder / "Ana.mp4", microphones["Ana"], film=True, picture=clock_picture)
    return folder


def send(room, job, name, content):
    return room.client.http.put(
        f"/api{room.path}/jobs/{job}/files",
        params={"name": name},
        content=content,
        headers={"Authorization": f"Bearer {ADMIN}"},
    )


def upload(room, files, title="Launch"):
    job = room.client.ok("POST", f"{room.path}/jobs", ADMIN, {"title": title})["id"]
    for name, content in files.items():
        send(room, job, name, content).raise_for_status()
    room.client.ok("POST", f"{room.path}/jobs/{job}/start")
    return job


def settled(room):
    """The jobs that have failed, once none is running."""

    def jobs():
        listed = room.client.ok("GET", f"{room.path}/jobs")
        return all(job["state"] == "failed" for job in listed) and [listed]

    return eventually(jobs)[0]


def import_folder(room, folder):
    upload(room, {f"{folder.name}/{file.name}": file.read_bytes() for file in folder.iterdir()})
    assert settled(room) == []
    return newest(room)


def newest(room):
    meeting = room.client.ok("GET", f"{room.path}/meetings")[0]
    people = {person["name"]: person["id"] for person in meeting["people"]}
    return f"{room.path}/meetings/{meeting['id']}", people


def sound_of(server, path):
    server.ok("GET", f"{path}/playback")
    sound = server.http.get(f"/api{path}/playback/sound").raise_for_status()
    return wavfile.read(io.BytesIO(sound.content))[1]


def peak(sound, start, end):
    return np.abs(sound[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]).max()
