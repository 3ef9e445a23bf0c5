"""Queries in the studio, beside the same in native DuckDB."""

import csv
import datetime
import io
import json
import random
import re
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

LINES = Path(__file__).with_name("habitual-queries.sql").read_text(encoding="utf-8").splitlines()
QUERIES = [line for line in LINES if not line.startswith("--")]


def expected(native, query):
    """Dates as milliseconds, and as text whatever is no number or would lose digits as one."""
    result = native.sql(query)
    columns = []
    for at, kind in enumerate(map(str, result.types), 1):
        if kind.startswith(("DATE", "TIMESTAMP")):
            columns.append(f"epoch_ms(#{at})")
        else:
            is_plain = kind.endswith(("INT", "INTEGER", "DOUBLE", "BOOLEAN")) or "DECIMAL" in kind
            columns.append(f"#{at}" if is_plain else f"#{at}::VARCHAR")
    cells = list(zip(*result.select(", ".join(columns)).fetchall(), strict=True))
    return [list(row) for row in zip(*map(as_given, cells), strict=True)]


def as_given(column):
    exact = [cell for cell in column if type(cell) in (int, Decimal)]
    if any(Decimal(repr(float(cell))) != cell for cell in exact):
        return [None if cell is None else str(cell) for cell in column]
    return [
        pytest.approx(float(c), rel=1e-12) if type(c) in (float, Decimal) else c for c in column
    ]


def orders(chance):
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(["id", "shop", "ref", "stamp", "zone", "info"])
    for number in range(30):
        ref = 2**53 + number
        info = {
            "name": chance.choice(['a "b"', "Zoë 😀", "", None]),
            "price": chance.choice([3, 4.25, -1]),
            "tags": chance.sample(["new", "a, b", "红"], chance.randrange(4)),
            "items": [{"n": n} for n in range(chance.randrange(3))],
            "ref": ref,
        }
        if number % 3:
            info |= {
                "address": {"city": chance.choice(["Oslo", "Lima"])},
                "gift": True,
                "odd key": 1,
            }
        zone = chance.choice(["Asia/Kathmandu", "America/Denver", "UTC"])
        stamp = chance.randrange(1_600_000_000, 1_750_000_000)
        cell = json.dumps(info) if number % 7 else ""
        rows.writerow([number, chance.randrange(60), ref, stamp, zone, cell])
    return text.getvalue()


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
        "orders": orders(chance),
    }
    native = duckdb.connect()
    native.execute("SET TimeZone = 'UTC'")
    for name, text in files.items():
        studio.open(f"{name}.csv", text)
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        native.execute(f'CREATE TABLE "{name}" AS FROM read_csv(?)', [str(tmp_path / "table.csv")])
    return native


@pytest.mark.slow
def test_results_are_those_of_native_duckdb_and_leave_no_dataset(studio, shops):
    assert len(QUERIES) >= 100
    differing = {}
    for query in QUERIES:
        # A report's value is cut to size, and what `show` gets is not.
        code = f"await show(await datasets.sql({query!r}))"
        report = studio.shell("session.run(argument)", code)
        if report["ok"]:
            cells = [column["cells"] for column in json.loads(report["shown"][0])["columns"]]
            rows = [list(row) for row in zip(*cells, strict=True)]
            if rows != (theirs := expected(shops, query)):
                differing[query] = next(
                    ((a, b) for a, b in zip(rows, theirs, strict=False) if a != b), "rows"
                )
        else:
            differing[query] = report["error"]["message"]
    assert not differing, "\n".join(f"{query}\n  {how}" for query, how in differing.items())
    assert studio.value("return datasets.list().map(({id}) => id)") == [
        "shops",
        "kinds 2",
        "orders",
    ]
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


def rows_of(studio, query):
    return studio.value(f"return (await datasets.sql({query!r})).data.rows")


def test_times_json_digits_and_empty_texts_come_back_whole(studio):
    query = """SELECT date_diff('day', current_date - 3, now() - INTERVAL 1 DAY),
      hour(to_timestamp(0) AT TIME ZONE 'Asia/Seoul'), '{"a": ["é"]}'->'a'->>0,
      unnest([9007199254740995, 9007199254740996]), 1234567890123456.78, 2.50, '', NULL"""
    same = ["1234567890123456.78", 2.5, "", None]
    assert rows_of(studio, query) == [
        [2, 9, "é", "9007199254740995", *same],
        [2, 9, "é", "9007199254740996", *same],
    ]


def test_bounds_and_local_times_pass_through_a_query(studio):
    studio.open("flu.csv", "town,n,seen\nA,30,2025-05-01T01:00+10:00\nB,<3,2025-04-30T23:00-05:00")
    assert rows_of(studio, "SELECT sum(n), count(n), max(n_bound) FROM flu") == [[30, 1, "<3"]]
    days = "SELECT seen::DATE::TEXT, seen_utc::DATE::TEXT FROM flu"
    assert rows_of(studio, days) == [["2025-05-01", "2025-04-30"], ["2025-04-30", "2025-05-01"]]
    for query in ("FROM flu", "SELECT town, f.n, seen FROM flu f ORDER BY 1"):
        assert studio.value(f"""const ds = await datasets.sql({query!r});
          return [ds.data.columns, ds.stats("n").bounds, new Date(ds.column("seen")[0]).toJSON()]
        """) == [["town", "n", "seen"], [["<3", 1]], "2025-04-30T15:00:00.000Z"]
    assert rows_of(studio, "SELECT count(*) FROM (UNPIVOT flu ON n)") == [[1]]


def test_a_runaway_join_is_refused_by_its_count_of_rows(studio):
    studio.value(
        "datasets.add('t', Array.from({length: 2e4}, (_, id) => ({id, kind: `k${id % 2}`})))"
    )
    for order in ("", "ORDER BY a.id DESC"):
        report = studio.run(f"await datasets.sql('FROM t a JOIN t b USING (kind) {order}')")
        assert "more than 10,000,000 rows" in report.error.message


def test_no_error_advises_what_is_refused(studio):
    for query, words in {
        "SELECT to_json(1)": "Build it in JavaScript",
        "SELECT 'a' COLLATE sv": "NOCASE",
        "FROM read_parquet('a.parquet')": "only the open datasets",
        "SELECT (FROM range(2))": "More than one row",
        "SELECT 1 ORDER BY 'a'": "has no effect",
        "SELECT now() AT TIME ZONE 'Mars'": "Europe/Paris",
        "SELECT 'a'->>'b'": "json_valid",
    }.items():
        message = studio.run(f"await datasets.sql({query!r})").error.message
        assert words in message
        assert not re.search("INSTALL|LOAD|SET|PRAGMA|install", message)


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
