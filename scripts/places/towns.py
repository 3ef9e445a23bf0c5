"""Today's towns of 15,000 people or more, with the other names of the larger ones."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

_NAMED_IN_ALL_LANGUAGES = 100_000
_SCRIPTS = ("CJK", "CYRILLIC", "ARABIC", "HANGUL", "GREEK", "KATAKANA", "HEBREW", "THAI")


def _key(name: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKD", name).casefold())


def _is_in_use(name: str) -> bool:
    """GeoNames also lists airports' codes, and transliterations, which it writes in lower case."""
    if len(name) > 1 and unicodedata.name(name[0], "").startswith(_SCRIPTS):
        return True
    return len(name) > 3 and name[0].isupper() and not name.isupper()


def towns(rows: Iterable[dict[str, Any]]) -> list[list[Any]]:
    """Each as its id, country, region, population, longitude, latitude, and then its names."""
    every = sorted(rows, key=lambda row: row["geonameid"])
    # A name is a town's own before it is the old name of a neighbour.
    taken = {(row["countrycode"], _key(row["name"])) for row in every}
    result = []
    for row in every:
        is_large = row["population"] >= _NAMED_IN_ALL_LANGUAGES
        others = {
            _key(name): name
            for name in row["alternatenames"]
            if is_large and _is_in_use(name) and (row["countrycode"], _key(name)) not in taken
        }
        facts = [row[fact] for fact in ("geonameid", "countrycode", "admin1code", "population")]
        position = [round(row[axis], 4) for axis in ("longitude", "latitude")]
        result.append([*facts, *position, row["name"], *others.values()])
    return result
