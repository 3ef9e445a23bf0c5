"""The regions of every country, from Natural Earth's, with the corrections in regions.toml."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from .fitting import GRID, areas, fitted, valid

Json = dict[str, Any]

_FIXES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_LANGUAGE = re.compile("name_(?!alt|len|en)[a-z]{2,3}$")


@dataclass
class Region:
    facts: Json
    shape: BaseGeometry


def regions(features: list[Json], countries: list[Json]) -> list[Json]:
    """`countries` are the entries of the built countries.json, which decide whose a place is."""
    outlines = [valid(shape(country["geometry"])) for country in countries]
    land, tree = shapely.union_all(outlines), shapely.STRtree(outlines)
    shapely.prepare(land)
    by_iso2 = {country["cells"][1]: at for at, country in enumerate(countries)}
    homes: dict[int, list[Region]] = defaultdict(list)
    for feature in features:
        region = Region(feature["properties"], valid(shape(feature["geometry"]), 0))
        overlaps = {
            at: outlines[at].intersection(region.shape).area for at in tree.query(region.shape)
        }
        home = by_iso2.get(region.facts["iso_3166_2"][:2])
        if overlaps and (home is None or max(overlaps.values()) > region.shape.area / 2 > 0.5):
            home = max(overlaps, key=lambda at: overlaps[at])
        if home is not None and region.facts["name"] and countries[home]["cells"][1]:
            homes[home].append(region)

    entries: list[Json] = []
    for home, own in sorted(homes.items(), key=lambda pair: str(countries[pair[0]]["cells"][1])):
        for region, fit in zip(
            own, fitted([r.shape for r in own], outlines[home], land), strict=True
        ):
            region.shape = fit
        entries += _entries(countries[home]["cells"][1], [r for r in own if not r.shape.is_empty])
    return entries


def _entries(country: str, own: list[Region]) -> list[Json]:
    fixes = _FIXES.get(country, {})
    wholes = {region.facts["name"]: region.facts for region in own}
    for region in own:
        if whole := fixes.get("part_of", {}).get(region.facts["name"]):
            region.facts = dict(wholes[whole])
    finest: dict[tuple[str | None, str], list[Region]] = defaultdict(list)
    # The first of several that share a name lends its other names to all.
    for region in sorted(own, key=lambda it: it.facts["name"] in fixes.get("names", {})):
        code = region.facts["iso_3166_2"]
        given = region.facts["name"]
        name = fixes.get("names", {}).get(given, given).split("|")
        codes = fixes.get("codes", {})
        now = codes.get(given, codes.get(code[3:], "" if fixes.get("no_codes") else code[3:]))
        is_known = now and "~" not in now and (code.startswith(f"{country}-") or given in codes)
        # A number that has changed may be another region's by now.
        former = code if is_known and code[3:].isalpha() and given not in codes else None
        region.facts |= {"name": name[0], "added": name[1:], "former": former}
        finest[f"{country}-{now}" if is_known else None, name[0]].append(region)

    field = fixes.get("group_by")
    entries = [
        _entry(country, 2 if field else 1, code, _names(parts[0].facts), parts)
        for (code, _), parts in finest.items()
    ]
    groups: dict[str, list[Region]] = defaultdict(list)
    for region in own if field else []:
        groups[region.facts[field] or region.facts["name"]].append(region)
    for name, parts in groups.items():
        code, *names = fixes.get("groups", {}).get(name, "").split("|")
        code = (
            f"{country}-{code}"
            if code
            else fixes.get("region_codes") and parts[0].facts["region_cod"]
        )
        names = names or re.findall(r"[^()]*[^() ]", name)
        entries.append(
            _entry(country, 1, code or None, {"names": [[names[0]], names[1:], [], []]}, parts)
        )
    return entries


def _names(facts: Json) -> Json:
    def listed(*fields: str) -> list[str]:
        return [name.strip() for field in fields for name in (facts[field] or "").split("|")]

    names = [
        [facts["name"]],
        [*facts["added"], *listed("name_en")],
        listed("name_alt", "name_local", "gn_name", "gns_name"),
        listed(*filter(_LANGUAGE.match, facts)),
    ]
    seen = {""}
    for kind in names:
        kind[:] = [name for name in dict.fromkeys(kind) if name not in seen and "?" not in name]
        seen.update(kind)
    return {"names": names, "former": facts["former"]}


def _entry(country: str, level: int, code: str | None, names: Json, parts: list[Region]) -> Json:
    merged = shapely.union_all([part.shape for part in parts], GRID)
    polygons = []
    for polygon in sorted(areas(merged), key=lambda part: -part.area):
        # Merging leaves pinholes where two neighbours were rounded apart.
        holes = [ring for ring in polygon.interiors if shapely.Polygon(ring).area > 100 * GRID**2]
        polygons.append([_steps(list(ring.coords)) for ring in [polygon.exterior, *holes]])
    middle = max(areas(merged), key=lambda part: part.area).point_on_surface()
    centre = [round(middle.x, 3), round(middle.y, 3)]
    return {
        "country": country,
        "level": level,
        "code": code,
        **names,
        "centre": centre,
        "polygons": polygons,
    }


def _steps(ring: list[tuple[float, ...]]) -> list[int]:
    """Each position in thousandths of a degree from the one before, which packs well."""
    points = [(0, 0), *((round(x / GRID), round(y / GRID)) for x, y in ring)]
    return [step for a, b in pairwise(points) for step in (b[0] - a[0], b[1] - a[1])]
