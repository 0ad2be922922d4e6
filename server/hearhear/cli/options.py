"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from typer import Option

DEFAULT_DATA = user_data_path("hearhear", appauthor=False)
DEFAULT_PORT = 8470

Port = Annotated[int, Option(min=0, max=65535, help="The port to listen on; 0 takes a free one.")]
Data = Annotated[Path, Option(help="The server's data folder.", metavar="DIR")]
Browser = Annotated[bool, Option(help="Open the page in a browser.")]
Model = Annotated[
    Path | None, Option(help="A bundle from `hearhear train`, for the shipped one.", metavar="DIR")
]
Device = Annotated[
    Literal["auto", "cpu", "cuda"], Option(help="Where the models run. auto prefers a working GPU.")
]
Language = Annotated[str, Option(help="The language spoken, such as en, de or ja.")]
Recogniser = Annotated[
    str | None,
    Option(
        help="A Whisper model: its Hugging Face name, or a folder.",
        show_default="whisper-base, or whisper-small on a GPU",
    ),
]
