"""A small app with one object, which is in its page or in its frame."""

from contextlib import contextmanager

from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse, Response

from tabwire import Bridge, isolation_headers
from tests.support.apps import Tab, served

OBJECTS = """import * as tabwire from "/tabwire/tabwire.js";
Object.assign(window, tabwire, {sheet: {title: "a", note: ""}});
export const expose = {sheet: adaptData(sheet)};
if (parent !== window) stage({expose});"""
PAGE = """<!doctype html><div></div><tabwire-chat pairing style="width:380px"></tabwire-chat>
<script type="module">import {{expose}} from "/app/objects.js";
const frame = {{src: "/app/stage", container: document.querySelector("div")}};
window.session = connect({{{}}});</script>"""


@contextmanager
def opened(page, options, app=None):
    if not app:
        app = FastAPI()
        app.mount("/tabwire", Bridge())

    @app.get("/app/stage")
    def stage(request: Request):
        headers = isolation_headers(f"{request.base_url}app/", f"{request.base_url}tabwire/")
        return HTMLResponse('<script type="module" src="objects.js"></script>', headers=headers)

    script = {"media_type": "text/javascript", "headers": {"Access-Control-Allow-Origin": "*"}}
    app.get("/app/objects.js")(lambda: Response(OBJECTS, **script))
    app.get("/")(lambda: HTMLResponse(PAGE.format(options)))
    with served(app) as (url, _):
        page.context.add_cookies([{"name": "user", "value": "ada", "url": url}])
        yield Tab(page, url)
