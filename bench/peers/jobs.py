"""Five jobs in the studio, by each route. A job ends once an answer shows that it is done."""

import random
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tabwire.commands.site import build_site
from tests.support.server import Server as Web
from tests.support.sites import Site

from .routes import PAUSE, Call, Clicker, Cost, DevTools, Peer, Playwright, Slim, inside
from .servers import Server, Servers

_dice = random.Random(1)
ROWS = [
    (f"site {row}", round(_dice.uniform(-150, 150), 3), round(_dice.uniform(-45, 60), 3), value)
    for row, value in enumerate(_dice.sample(range(1_000_000), 10_000))
]
TABLE = "\n".join(["name,lon,lat,value", *(",".join(map(str, row)) for row in ROWS)])
TOP_TEN = [name for name, *_ in sorted(ROWS, key=lambda row: -row[3])[:10]]


@dataclass(frozen=True)
class Job:
    name: str
    clicks: Callable[[Clicker], str]
    edit: str = ""
    question: str = ""
    """Its answer is the job's result, or a peer's proof that `edit` took effect."""
    reloads: bool = False
    holds: str = "true"
    """Is true of the map once the job is done."""
    shows: tuple[str, ...] = ()
    """What the last answer must hold, in this order."""

    @property
    def proof(self) -> str:
        return f"'job is '+({self.holds})"


def move(peer: Clicker) -> str:
    peer.click("button", "Layers")
    peer.click("option", "rivers")
    peer.click("button", "Move up")
    return peer.look('option "rivers"')


def hide(peer: Clicker) -> str:
    peer.click("button", "Layers")
    peer.fill("searchbox", "Search layers", "symbol")
    peer.click("option", "city-labels")
    peer.press("Control+a")
    peer.press("h")
    return peer.look("option .*, hidden")


def rank(peer: Clicker) -> str:
    peer.click("button", "View table")
    peer.click("button", "value")
    peer.click("button", "value")
    return peer.look(TOP_TEN[0], peer.reading("region", "Rows"))


def draw(peer: Clicker) -> str:
    peer.click("button", "Layers")
    peer.click("button", "Add a layer")
    peer.click("button", "Add")
    return peer.look('option "sites-circle"')


def keep(peer: Clicker) -> str:
    peer.click("button", "Layers")
    peer.click("option", "water")
    peer.fill("textbox", "fill-color", "navy", submit=True)
    peer.reload()
    peer.click("button", "Layers")
    peer.click("option", "water")
    return peer.look('textbox "fill-color"')


_LABELS = "map.getStyle().layers.filter(l=>l.type=='symbol')"
_WATER = "map.getPaintProperty('water','fill-color')"
JOBS = [
    Job(
        "Move a layer",
        move,
        edit="map.moveLayer('rivers','state-borders')",
        question="map.getLayersOrder().slice(3,6)",
        holds="map.getLayersOrder().join().includes('lakes,rivers')",
    ),
    Job(
        "Hide all labels",
        hide,
        edit=f"{_LABELS}.forEach(l=>map.setLayoutProperty(l.id,'visibility','none'))",
        question=f"{_LABELS}.map(l=>l.layout.visibility)",
        holds=f"{_LABELS}.every(l=>l.layout.visibility=='none')",
    ),
    Job(
        "Top ten of 10,000 rows",
        rank,
        question="datasets.get('sites').data.rows.sort((a,b)=>b[3]-a[3]).slice(0,10).map(r=>r[0])",
        shows=tuple(TOP_TEN),
    ),
    Job(
        "Draw a table",
        draw,
        edit="map.addLayer({id:'sites-circle',type:'circle','source-layer':'data',"
        "source:datasets.get('sites').source()})",
        question="!!map.getLayer('sites-circle')",
        holds="map.queryRenderedFeatures({layers:['sites-circle']}).length>1000",
    ),
    Job(
        "Save, reload, read back",
        keep,
        edit="map.setPaintProperty('water','fill-color','navy')",
        question=_WATER,
        reloads=True,
        holds=f"{_WATER}=='navy'",
        shows=("navy",),
    ),
]


def verify(job: Job, answer: str, proof: str) -> None:
    assert re.search(".*".join(job.shows), answer, re.DOTALL), (job.name, answer)
    assert "job is true" in proof, (job.name, proof)


def by_script(peer: Peer, job: Job) -> str:
    if job.reloads:
        return peer.across_reload(job.edit, job.question)
    return peer.script(";".join(filter(None, [job.edit, job.question])))


def peer_costs(peer: Peer, clicking: bool, table_url: str) -> Iterator[Cost]:
    peer.open()
    opening = f"""(async () => studio.open(
      [new File([await (await fetch("{table_url}")).blob()], "sites.csv")]))()"""
    peer.free(peer.evaluation(opening))
    for job in JOBS:
        peer.cost = Cost()
        answer = (
            job.clicks(peer) if clicking and isinstance(peer, Clicker) else by_script(peer, job)
        )
        verify(job, answer, peer.free(peer.evaluation(inside(job.proof))))
        yield peer.cost
        peer.open()


def own_costs(studio: Server, driver: Server) -> Iterator[Cost]:
    """An edit needs no question after it, since the report says what changed."""
    # If a page was slow to open, the first answer also carries its docs, which are no job's cost.
    for server in (studio, driver):
        server.call("run_javascript", code="0")
    for job in JOBS:
        server, code, wrap = studio, job.edit or job.question, "{}"
        if job.reloads:
            server, wrap = driver, "page.evaluate(()=>{})"
            edit, question = wrap.format(job.edit), wrap.format(job.question)
            code = f"await {edit};await page.{PAUSE};await page.reload();return {question}"
        cost = Cost()
        call: Call = "run_javascript", {"code": code}
        answer = cost.add(call, server.call("run_javascript", code=code))
        assert not job.edit or "changes" in answer, answer
        verify(job, answer, server.call("run_javascript", code=wrap.format(job.proof)))
        yield cost


def show(route: str, costs: Iterator[Cost]) -> None:
    total = Cost()
    for job, cost in zip(JOBS, costs, strict=True):
        print(f"{job.name}, {route}: {cost}", flush=True)
        total += cost
    print(f"All five, {route}: {total}")


def measure(servers: Servers) -> None:
    with ExitStack() as stack:
        stack.callback((web := Web(build_site())).stop)
        stack.callback((site := Site()).close)
        site.files["/sites.csv"] = TABLE.encode()
        table = Path(servers.folder, "sites.csv")
        table.write_text(TABLE)
        with (
            servers.start("Tabwire", "--headless", "--open", str(table)) as studio,
            servers.start("Tabwire", "--url", web.url) as driver,
        ):
            show("Tabwire", own_costs(studio, driver))

        sparing = ["Playwright", "--snapshot-mode=none", "--codegen=none"]
        routes: list[tuple[str, type[Peer], list[str], bool]] = [
            ("DevTools --slim by script", Slim, ["DevTools", "--slim"], False),
            ("Playwright by script", Playwright, sparing, False),
            ("DevTools by clicks", DevTools, ["DevTools"], True),
            ("Playwright by clicks", Playwright, sparing, True),
        ]
        for route, kind, command, clicking in routes:
            with servers.start(*command) as server:
                show(route, peer_costs(kind(server, web.url), clicking, f"{site.url}/sites.csv"))
