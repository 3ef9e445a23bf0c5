"""Fits finely drawn regions to the coarser shape of their country, so that neither sticks out."""

import shapely
from shapely.geometry import MultiPolygon, Polygon
from shapely.geometry.base import BaseGeometry

GRID = 0.001
_FINEST, _COARSEST = 0.002, 0.03
_ENCLAVE = 0.005


def areas(shape: BaseGeometry) -> list[Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, Polygon) and not part.is_empty]


def fitted(
    regions: list[BaseGeometry], country: BaseGeometry, land: BaseGeometry
) -> list[BaseGeometry]:
    """`land` is that of all countries. A region that lies in another one comes back empty."""
    typical = sorted(region.area for region in regions)[len(regions) // 2] ** 0.5
    tolerance = min(max(typical / 40, _FINEST), _COARSEST)
    simple = [valid(it) for it in shapely.coverage_simplify(regions, tolerance)]
    inside = [valid(shapely.intersection(it, country, GRID)) for it in simple]
    gaps = shapely.difference(country, shapely.union_all(inside, GRID), GRID)
    shares = _shares(simple, gaps, tolerance * 2)
    result = []
    for own, clipped, share in zip(simple, inside, shares, strict=True):
        shape = valid(shapely.union_all([clipped, *share], GRID))
        # Countries' shapes leave out small islands and enclaves, which may be all of a region.
        if shape.area < own.area / 5:
            islands = [part for part in areas(own) if _is_apart(part, land)]
            shape = valid(shapely.union_all([shape, *islands], GRID))
        result.append(shape.simplify(GRID / 2))
    return result


def _is_apart(part: Polygon, land: BaseGeometry) -> bool:
    return part.area < _ENCLAVE or not land.intersects(part)


def _shares(regions: list[BaseGeometry], gaps: BaseGeometry, step: float) -> list[list[Polygon]]:
    """Gives each bit of land that no region covers to the nearest one."""
    shares: list[list[Polygon]] = [[] for _ in regions]
    owners = {
        (x, y): index
        for index, region in enumerate(regions)
        for x, y in shapely.get_coordinates(region.segmentize(step * 4)).tolist()
    }
    if gaps.is_empty or not owners:
        return shares
    cells = shapely.voronoi_polygons(
        shapely.multipoints(list(owners)), extend_to=gaps, ordered=True
    )
    tiles, indexes = shapely.get_parts(cells), list(owners.values())
    tree = shapely.STRtree(tiles)
    for gap in areas(gaps):
        near: dict[int, list[BaseGeometry]] = {}
        for cell in tree.query(gap, "intersects"):
            near.setdefault(indexes[cell], []).append(shapely.make_valid(tiles[cell]))
        for owner, own_cells in near.items():
            part = (
                gap
                if len(near) == 1
                else shapely.intersection(gap, valid(shapely.union_all(own_cells), 0), GRID)
            )
            shares[owner] += areas(part)
    return shares


def valid(shape: BaseGeometry, grid: float = GRID) -> BaseGeometry:
    return MultiPolygon(
        areas(shapely.set_precision(MultiPolygon(areas(shapely.make_valid(shape))), grid))
    )
