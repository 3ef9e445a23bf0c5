"""Queries in the studio, beside the same in native DuckDB."""

import datetime
import random

import duckdb
import pytest

QUERIES = [
    "SELECT * FROM shops",
    "SELECT kind, count(*) n, count(sales) known, sum(sales), avg(staff), max(opened), "
    "bool_or(open) FROM shops GROUP BY ALL ORDER BY kind NULLS LAST;",
    'SELECT s.id, staff // 3, staff / 3, "Größe m²" FROM shops s JOIN "kinds 2" USING (kind) '
    "ORDER BY 1 -- by id",
    "SELECT year(opened) y, opened + 1, date_trunc('month', seen), seen, staff || ' people' "
    "FROM shops WHERE sales IS NULL OR NOT open ORDER BY id",
    "SELECT id, rank() OVER (PARTITION BY kind ORDER BY sales DESC), 1.50, [id, staff]::TEXT "
    "FROM shops ORDER BY id",
    "PIVOT shops ON open USING sum(staff) GROUP BY kind ORDER BY kind",
    "SELECT id FROM shops WHERE id < 0",
]


def plain(cell):
    if isinstance(cell, datetime.date):
        moment = datetime.datetime.fromisoformat(cell.isoformat())
        return moment.replace(tzinfo=datetime.UTC).timestamp() * 1000
    return cell if cell is None or isinstance(cell, bool | str) else pytest.approx(float(cell))


@pytest.fixture
def shops(studio, tmp_path):
    chance = random.Random(1)
    kinds = ["café", "书店", "it's 😀"]

    def row(number):
        day = datetime.date(1965, 1, 1) + datetime.timedelta(chance.randrange(22_000))
        cells = [chance.choice(kinds), round(chance.uniform(-5, 900), 2), chance.randrange(40)]
        cells += [day, f"{day}T{chance.randrange(24):02}:30:00", chance.choice(["true", "false"])]
        return ",".join([str(number), *("" if chance.random() < 0.1 else str(c) for c in cells)])

    files = {
        "shops": "\n".join(["id,kind,sales,staff,opened,seen,open", *map(row, range(60))]),
        "kinds 2": "\n".join(["kind,Größe m²", *(f"{k},{len(k)}.5" for k in kinds)]),
    }
    native = duckdb.connect()
    for name, text in files.items():
        studio.open(f"{name}.csv", text)
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        native.execute(f'CREATE TABLE "{name}" AS FROM read_csv(?)', [str(tmp_path / "table.csv")])
    return native


def test_results_are_those_of_native_duckdb_and_leave_no_dataset(studio, shops):
    for query in QUERIES:
        rows = studio.value(f"return (await datasets.sql({query!r})).data.rows")
        assert rows == [list(map(plain, row)) for row in shops.execute(query).fetchall()], query
    assert studio.value("return datasets.list().map(({id}) => id)") == ["shops", "kinds 2"]
    types = studio.run("return datasets.sql('SELECT kind, staff, opened, open FROM shops')").value
    assert all(word in types for word in ('"kind" text', "number", "date", '"open" boolean'))


def test_an_error_names_what_was_meant_and_nothing_is_reached_or_changed(studio, shops, site):
    for query, words in {
        "SELECT sale FROM shops": 'Did you mean "sales"?',
        "SELECT * FROM shop": 'Did you mean "shops"?',
        "SELECT * FROM kinds 2": '"kinds 2" in double quotes',
        "SELECT ST_Area(id) FROM shops": '"within"',
        "DROP TABLE shops": "only reads",
        f"FROM read_csv('{site.url}/a.csv')": "disabled",
    }.items():
        assert words in studio.run(f"await datasets.sql({query!r})").error.message, query
    studio.run("await datasets.sql('SELECT 1); DELETE FROM shops; SELECT 1 FROM (SELECT 1')")
    count = "return (await datasets.sql('SELECT count(*) FROM shops')).data.rows"
    assert studio.value(count) == [[60]]
    assert site.requests == []


def test_the_deadline_ends_a_query_and_the_next_one_works(studio):
    studio.value("await datasets.sql('SELECT 1')")
    endless = "await datasets.sql('SELECT sum(i % 7) FROM range(1e15::BIGINT) t(i)')"
    assert studio.run(endless, timeout=1).error.name == "TimeoutError"
    assert studio.run("return (await datasets.sql('SELECT 7')).data.rows", 90).value == [[7]]


def test_a_result_keeps_its_shapes_draws_and_follows_a_correction(studio):
    studio.open("trade.csv", 'country;value\nFrance;"1,500"\nFrance;"2,250"\nChile;"4,000"\n')
    studio.value("""
      const placed = await datasets.get("trade").join("countries");
      const sums = await datasets.sql(`SELECT iso2, geometry AS g, sum(value) AS total
        FROM "${placed.id}" GROUP BY ALL ORDER BY 1`);
      map.addSource("sums", sums.source());
      map.addLayer({id: "sums", type: "fill", source: "sums", "source-layer": "data"});""")
    drawn = """const sums = datasets.list().at(-1);
      return sums.objects().map(({iso2, total, geometry}) => [iso2, total, geometry.type])"""
    totals = []
    for decimal in (",", "."):
        studio.shell(
            "core.edit('Correct', 'correctDataset', 'trade', argument)", {"decimal": decimal}
        )
        totals.append(studio.value(drawn))
    assert totals == [
        [["CL", 4, "MultiPolygon"], ["FR", 3.75, "MultiPolygon"]],
        [["CL", 4000, "MultiPolygon"], ["FR", 3750, "MultiPolygon"]],
    ]
