"""Random layers, from a seed."""

import datetime as dt
import math
import struct
from random import Random

import pyarrow as pa
import shapely

WORDS = {
    "western": ["Müller", "Köln", "Besançon", "São Paulo", "Ávila", "Århus"],
    "central": ["Łódź", "Plzeň", "Győr", "Košice", "Gdańsk"],
    "cyrillic": ["Москва", "Пермь", "Ёлкино", "Нижний Новгород"],
    "greek": ["Αθήνα", "Πάτρα", "Λάρισα"],
    "turkish": ["İzmir", "Eskişehir", "Muğla"],
    "baltic": ["Šiauliai", "Rīga", "Pärnu"],
    "hebrew": ["חיפה", "תל אביב"],
    "arabic": ["القاهرة", "بغداد"],
    "thai": ["เชียงใหม่", "ภูเก็ต"],
    "japanese": ["東京", "さいたま", "札幌市"],
    "chinese": ["北京", "广州市", "乌鲁木齐"],
    "traditional": ["臺北", "高雄市"],
    "korean": ["서울", "부산광역시"],
    "signs": ['a "b" <c> & d', "x, y; z", "Müller 東京 🌍", "it's"],
}
EPOCH = dt.datetime(1950, 1, 1, tzinfo=dt.UTC)

FIELDS = {
    "int16": (pa.int16(), lambda r: r.randint(-30000, 30000)),
    "int32": (pa.int32(), lambda r: r.randint(-(2**31), 2**31 - 1)),
    "int64": (pa.int64(), lambda r: r.randint(-(2**48), 2**48)),
    "long": (pa.int64(), lambda r: r.choice([1, -1]) * r.randint(2**54, 2**56)),
    "float32": (pa.float32(), lambda r: r.uniform(-100, 100)),
    "float64": (pa.float64(), lambda r: r.uniform(-1, 1) * 10 ** r.randint(-3, 8)),
    "truth": (pa.bool_(), lambda r: r.random() < 0.5),
    "code": (pa.string(), lambda r: f"0{r.randint(0, 9999):04}"),
    "day": (pa.date32(), lambda r: (EPOCH + dt.timedelta(r.randint(0, 40000))).date()),
    "moment": (
        pa.timestamp("ms", "UTC"),
        lambda r: EPOCH + dt.timedelta(seconds=r.randint(0, 2**31)),
    ),
    "clock": (
        pa.time32("ms"),
        lambda r: dt.time(r.randrange(24), r.randrange(60), r.randrange(60)),
    ),
}


def ring(random, x, y, radius):
    """A star that holds the circle of half its radius."""
    count = random.randint(8, 12)
    turns = [(2 * math.pi * at / count, radius * random.uniform(0.7, 1)) for at in range(count)]
    return [(x + far * math.cos(angle), y + far * math.sin(angle)) for angle, far in turns]


def polygon(random, x, y, radius=0.1):
    return shapely.Polygon(ring(random, x, y, radius), [ring(random, x, y, radius / 2)])


def polygons(random, x, y):
    """With holes, an island in a hole, and a hole in that."""
    parts = [polygon(random, x, y), polygon(random, x, y, 0.02), polygon(random, x + 0.3, y)]
    return shapely.MultiPolygon(random.sample(parts, 3))


def line(random, x, y):
    return shapely.LineString(ring(random, x, y, 0.1)[: random.randint(2, 6)])


SHAPES = {
    "Point": lambda _, x, y: shapely.Point(x, y),
    "MultiPoint": lambda r, x, y: shapely.MultiPoint(ring(r, x, y, 0.1)[: r.randint(1, 4)]),
    "LineString": line,
    "MultiLineString": lambda r, x, y: shapely.MultiLineString([line(r, x, y), line(r, x + 1, y)]),
    "Polygon": polygon,
    "MultiPolygon": polygons,
    "GeometryCollection": lambda r, x, y: shapely.GeometryCollection(
        [shapely.Point(x, y), line(r, x, y), polygon(r, x, y)]
    ),
}


def wkb(kind, items):
    """Of positions, or of the WKB of its parts. Shapely knows no curves."""
    packed = [one if isinstance(one, bytes) else struct.pack("<2d", *one) for one in items]
    return struct.pack("<BII", 1, kind, len(items)) + b"".join(packed)


def arcs(random, x, y):
    return wkb(8, ring(random, x, y, 0.1)[:: random.choice([1, -1])][:5])


def compound(random, x, y):
    a, b, c = ring(random, x, y, 0.1)[:5:2]
    return wkb(9, [wkb(8, [a, b, c]), wkb(2, [c, (x, y), a])])


def disc(random, x, y):
    circle = wkb(8, [(x - 0.3, y), (x + 0.3, y), (x - 0.3, y)])
    return wkb(10, [circle, compound(random, x, y)])


CURVES = {
    "CircularString": arcs,
    "CompoundCurve": compound,
    "CurvePolygon": disc,
    "MultiCurve": lambda r, x, y: wkb(11, [arcs(r, x, y), line(r, x, y).wkb]),
    "MultiSurface": lambda r, x, y: wkb(12, [disc(r, x, y), polygon(r, x + 1, y).wkb]),
}


def random_layer(seed, kind, *, words="signs", gaps=True, move=None):
    """`kind` may end in " Z". `move` takes shapes from degrees to the layer's system."""
    random = Random(str(seed))
    name, _, heights = kind.partition(" ")
    rows = range(random.randint(6, 12))

    def shape():
        x, y = random.uniform(4, 6), random.uniform(51, 53)
        if name in CURVES:
            return CURVES[name](random, x, y)
        made = SHAPES[name](random, x, y)
        made = shapely.transform(made, move, interleaved=False) if move else made
        made = shapely.force_3d(made, random.randint(1, 99)) if heights else made
        return shapely.to_wkb(made, flavor="iso")

    def column(make, kind, gaps=True):
        cells = [None if gaps and row > 1 and random.random() < 0.2 else make() for row in rows]
        return pa.array(cells, kind)

    columns = {"row": pa.array(rows, pa.int32())}
    columns["word"] = column(lambda: random.choice(WORDS[words]), pa.string())
    for field, (field_type, make) in FIELDS.items():
        columns[field] = column(lambda make=make: make(random), field_type)
    return pa.table({**columns, "geometry": column(shape, pa.binary(), gaps)})
