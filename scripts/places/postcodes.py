"""One point for each of GeoNames' postcodes."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from statistics import median_low
from typing import Any

# The Emirates' rows are numbers of buildings. The others give one code that is not in use.
_NO_POSTCODES = ("AE", "HK", "MO", "WS")
# Their codes are in that country's own series.
_ALSO_IN = {
    **dict.fromkeys(["PR", "GU", "VI", "MP", "AS"], "US"),
    **dict.fromkeys(["GP", "MQ", "GF", "RE", "YT"], "FR"),
    **dict.fromkeys(["GG", "JE", "IM"], "GB"),
    "AX": "FI",
}


def postcodes(rows: Iterable[dict[str, Any]]) -> dict[str, dict[str, list[Any]]]:
    """By country: the codes, and their positions in thousandths of a degree from the one before."""
    places: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        country, position = row["country_code"], (row["longitude"], row["latitude"])
        if country not in _NO_POSTCODES and None not in position and any(position):
            for home in {country, _ALSO_IN.get(country, country)}:
                places[home][row["postal_code"].partition(" CEDEX")[0]].append(position)

    result = {}
    for country, by_code in sorted(places.items()):
        codes = sorted(by_code)
        result[country] = {"codes": list[Any](codes)}
        for axis, name in enumerate(["lon", "lat"]):
            # A code can have many villages, and now and then one that was placed far away.
            values = [round(median_low(at[axis] for at in by_code[code]) * 1000) for code in codes]
            result[country][name] = [b - a for a, b in pairwise([0, *values])]
    return result
