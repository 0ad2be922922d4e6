"""Draws one frame of the highlights: a picture, with its captions underneath."""

import textwrap
from functools import lru_cache
from importlib.metadata import distribution
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont, ImageOps
from rich.cells import cell_len

from hearhear.events import Utterance
from hearhear.signals import Pixels

WIDTH, HEIGHT = 640, 480

_PICTURE = WIDTH, 360
_BACKGROUND, _CARD = "#14161d", "#232733"
_COLOURS = {"support": "#5bd6a4", "oppose": "#ff9187", None: "#ffffff"}
_LINE_CELLS, _LINE_PIXELS, _PAGE_LINES, _MOST_LINES = 58, 26, 2, 4
_FONT = str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"))
# That font has no Chinese, Japanese or Korean. These come with Linux, macOS and Windows.
_WIDE_FONTS = "NotoSansCJK-Regular.ttc", "Arial Unicode.ttf", "YuGothR.ttc"


class Caption(NamedTuple):
    start: float
    end: float
    lines: tuple[str, ...]
    label: str | None


def captions(line: Utterance, verb: str, label: str | None) -> list[Caption]:
    """A long utterance is shown a page at a time, each for its share of the letters."""
    text = f"{line.speaker}{verb}: {line.text}"
    rows = textwrap.wrap(text, _LINE_CELLS * len(text) // max(cell_len(text), len(text)))
    pace = (line.end - line.start) / sum(map(len, rows))
    pages, start = [], line.start
    for at in range(0, len(rows), _PAGE_LINES):
        page = tuple(rows[at : at + _PAGE_LINES])
        pages.append(Caption(start, start := start + pace * sum(map(len, page)), page, label))
    return pages


def draw_slide(picture: Pixels | None, name: str, shown: tuple[Caption, ...]) -> Image.Image:
    slide = _backdrop(name, shown).copy()
    if picture is not None:
        slide.paste(ImageOps.pad(Image.fromarray(picture), _PICTURE, Image.Resampling.BILINEAR))
    return slide


@lru_cache(maxsize=1)
def _backdrop(name: str, shown: tuple[Caption, ...]) -> Image.Image:
    slide = Image.new("RGB", (WIDTH, HEIGHT), _BACKGROUND)
    pen = ImageDraw.Draw(slide)
    pen.rectangle((0, 0, *_PICTURE), _CARD)
    pen.text((WIDTH / 2, _PICTURE[1] / 2), name[:26], "#a3aabc", _font(name, 36), anchor="mm")
    rows = [(row, caption.label) for caption in shown for row in caption.lines][:_MOST_LINES]
    for number, (row, label) in enumerate(rows):
        place = 16, _PICTURE[1] + 9 + number * _LINE_PIXELS
        pen.text(place, row, _COLOURS[label], _font(row, 19))
    return slide


def _font(text: str, size: int) -> ImageFont.FreeTypeFont:
    return _load_font(size, is_wide=cell_len(text) > len(text))


@lru_cache
def _load_font(size: int, *, is_wide: bool) -> ImageFont.FreeTypeFont:
    for name in _WIDE_FONTS if is_wide else ():
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.truetype(_FONT, size)
