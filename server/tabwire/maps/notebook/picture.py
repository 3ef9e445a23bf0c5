"""What a notebook shows of a map where anywidget is not installed."""

from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Picture:
    url: str

    def _repr_html_(self) -> str:
        return f'<img alt="Map" src="{self.url}"><p>For a live map, run: pip install anywidget</p>'
