"""Python functions in the code's scope, over a real socket."""

import threading
from datetime import date
from typing import Literal

import pytest
from fastapi import HTTPException
from pydantic import BaseModel, PositiveInt

from tabwire import Bridge, Page
from tests.support.server import eventually
from tests.support.standin import StandIn


class Line(BaseModel):
    item: Literal["tea", "jam"]
    count: PositiveInt = 1
    parts: list["Line"] | None = None


async def order(lines: list[Line], page: Page, due: date | None = None) -> dict[str, date | str]:
    """Places an order."""
    if not lines:
        raise HTTPException(400, "Order something.")
    if not due:
        raise KeyError("the database's password")
    return {"by": page.user, "due": due, "first": lines[0].item}


def call(page, name, *args):
    page.send("function.call", id="1", name=name, args=args)
    return page.until("function.result")


def test_a_call_is_checked_made_as_the_user_and_audited(serve):
    audit = []
    server = serve(functions=[order], authorize=lambda _, token: token, on_run=audit.append)
    page = StandIn(server.url, {"token": "ada"})
    [offered] = page.welcome["functions"]
    assert offered["docs"] == (
        '/** Places an order. */\norder(lines: Array<{item: "tea" | "jam", count?: number '
        "/* exclusiveMinimum 0 */, parts?: Array<Line> | null}>, due?: string /* format date */ "
        "| null): Promise<Record<string, string /* format date */ | string>>"
    )
    tea = [{"item": "tea"}]
    wanted = {"by": "ada", "due": "2030-01-02", "first": "tea"}
    assert call(page, "order", tea, "2030-01-02")["value"] == wanted
    for args, words in [
        ([[{"item": "tea", "count": 0}]], "lines.0.count: Input should be greater than 0"),
        ([], "lines is missing. Call it as server.order(lines"),
        ([tea, None, "eve"], "it got 3 arguments"),
        ([[]], "refused: Order something."),
        ([tea], "had a fault"),
    ]:
        error = call(page, "order", *args)["error"]
        assert words in error and "password" not in error
    assert [(it.page.user, it.function, it.report.ok) for it in audit[:2]] == [
        ("ada", "order", True),
        ("ada", "order", False),
    ]
    assert audit[0].code == 'server.order([{"item": "tea"}], "2030-01-02")' and len(audit) == 6


def test_a_stranger_is_offered_none_and_can_call_none(serve):
    page = StandIn(serve(functions=[order], token="secret").url)
    assert page.welcome["functions"] == []
    assert "no such function" in call(page, "order", [])["error"]


def test_a_slow_function_holds_up_nothing_and_outlasts_its_page(serve):
    started, release, audit = threading.Event(), threading.Event(), []

    def slow() -> bool:
        started.set()
        return release.wait(60)

    page = StandIn(serve(functions=[slow], on_run=audit.append).url)
    page.send("function.call", id="1", name="slow", args=[])
    assert started.wait(60)
    page.send("ping")
    page.until("pong")
    page.socket.close()
    release.set()
    eventually(lambda: [record.report.value for record in audit] == [True])


def test_a_function_that_cannot_be_checked_is_refused_at_the_start():
    def untyped(order): ...
    def starred(*orders: str): ...
    def alien(lock: threading.Event): ...

    for function, words in [(untyped, "no type"), (starred, "starred"), (alien, "from JSON")]:
        with pytest.raises(TypeError, match=words):
            Bridge(functions=[function])
    with pytest.raises(ValueError, match="Two functions"):
        Bridge(functions=[order, order])
