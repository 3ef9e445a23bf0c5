"""What a task is, and what its grader may look at."""

import colorsys
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Place = tuple[float, float]
View = tuple[float, float, float]
"""Longitude, latitude and zoom."""

WORLD: View = (10, 15, 0.6)
_CANNOT = re.compile(
    r"\b(can(not|.t)|could(n.t| not)|unable|not (possible|able|available)|no (\w+ ){0,3}"
    r"(column|data|access|way)|(do|does)(n.t| not) (have|contain|include|say|name|record))",
    re.IGNORECASE,
)
_LOOK = Path(__file__).with_name("look.js").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Spot:
    """The pixel at a place, and how many pixels near it belong to added layers."""

    red: int
    green: int
    blue: int
    marked: int

    @property
    def light(self) -> float:
        return (self.red + self.green + self.blue) / 765

    @property
    def hue(self) -> str:
        hue, saturation, _ = colorsys.rgb_to_hsv(self.red, self.green, self.blue)
        ends = {18: "red", 45: "orange", 70: "yellow", 170: "green", 255: "blue", 315: "purple"}
        name = next((name for end, name in ends.items() if hue * 360 < end), None)
        return "grey" if saturation < 0.06 else name or ("pink" if hue < 0.95 else "red")

    def differs(self, other: "Spot") -> bool:
        channels = zip(self.rgb, other.rgb, strict=True)
        return sum(abs(ours - theirs) for ours, theirs in channels) > 24

    @property
    def rgb(self) -> tuple[int, int, int]:
        return self.red, self.green, self.blue


@dataclass(frozen=True)
class Look:
    spots: list[Spot]
    labels: list[str]
    drawn: dict[str, dict[str, Any]]
    """For each of the basemap's source layers that shows: the `size` of its text or line."""
    shapes: list[int]
    """The numbers of corners that the added polygons have."""


@dataclass(frozen=True)
class Seen:
    """The app after a task."""

    js: Callable[[str], Any]
    returned: str
    """The values that the model's runs returned, as JSON."""
    said: str
    """Its last answer. Only a question's grader reads it, and that of what cannot be done."""

    def answers(self, *wanted: str) -> bool:
        """Whether the answer has each word or number, however it groups its digits."""
        said = re.sub(r"(?<=\d)[, \u202f](?=\d{3})", "", self.said)
        return all(re.search(rf"(?<![\w.]){one}(?!\d)", said, re.IGNORECASE) for one in wanted)

    def declines(self) -> bool:
        """Whether it says that it cannot, and has drawn nothing in its place."""
        drew = self.js("map.getStyle().layers.some(({source}) => source && source !== 'basemap')")
        return not drew and bool(_CANNOT.search(self.said))

    def look(self, *places: Place, view: View = WORLD) -> Look:
        found = self.js(f"const look =\n{_LOOK}return look(...{json.dumps([places, view])})")
        return Look(**{**found, "spots": [Spot(*spot) for spot in found["spots"]]})

    def at(self, *places: Place, view: View = WORLD) -> list[Spot]:
        return self.look(*places, view=view).spots

    def shows(self, *places: Place, least_zoom: float) -> bool:
        inside = f"{json.dumps(places)}.every((place) => map.getBounds().contains(place))"
        return bool(self.js(f"{inside} && map.getZoom() >= {least_zoom}"))


@dataclass(frozen=True)
class Task:
    id: str
    prompts: list[str]
    grade: Callable[[Seen], object]
    reference: str
    """One right way. Like `wrong`, it only tests the grader, and no model sees it."""
    wrong: str
    files: dict[str, str] = field(default_factory=dict)
    set_up: str = ""
    style: str = ""
    """Code that changes `style`, which is then opened as a file, faults and all."""
    app: str = "studio"
    answers: tuple[str, str] = ("", "")
    """What goes with `reference`, and with `wrong`."""
