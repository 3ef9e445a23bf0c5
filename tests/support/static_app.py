"""An isolated app whose two pages lie on a static host, beside a bridge on another port."""

from contextlib import ExitStack, closing, contextmanager

from fastapi import FastAPI

from tabwire import Bridge, isolation_headers
from tests.support.apps import served
from tests.support.channels import PAGE_CHANNELS, aimed
from tests.support.server import eventually
from tests.support.sites import Site

PAGE = """<!doctype html><main style="height:200px"></main><tabwire-chat></tabwire-chat>
<script type="module">import {{connect}} from "{bridge}/tabwire.js";
const container = document.querySelector("main");
window.session = connect({{frame: {{src: "stage.html", container}}}});
</script>"""
WORKER = """window.early = new Worker(
  URL.createObjectURL(new Blob(["onmessage = ({data}) => fetch(data)"])));"""
STAGE = """import {{adaptData, stage}} from "{bridge}/tabwire.js";
{worker}
stage({{expose: {{sheet: adaptData({{title: "a"}})}}}});"""

ATTEMPTS = {**PAGE_CHANNELS, "the app's own worker": "early.postMessage(URL_)"}


@contextmanager
def static_app(with_headers):
    """Gives the host. Its `/app.html` is the app, and `/bare.html` a page with no policy."""
    with closing(Site()) as host:
        app = FastAPI()
        app.mount("/tabwire", Bridge(allowed_origins=[host.url]))
        with served(app) as (url, _):
            bridge = f"{url}/tabwire"
            files = {
                "/app.html": PAGE.format(bridge=bridge),
                "/stage.html": '<!doctype html><script type="module" src="stage.js"></script>',
                "/stage.js": STAGE.format(bridge=bridge, worker=WORKER),
                "/bare.html": f"<!doctype html><body><script>{WORKER}</script>",
            }
            host.files = {path: text.encode() for path, text in files.items()}
            if with_headers:
                headers = isolation_headers(f"{host.url}/", f"{bridge}/")
                host.more_headers["/stage.html"] = list(headers.items())
            yield host


@contextmanager
def attempted(attempts, run, run_bare, missing=(), wait=lambda: None):
    """Gives the listener of each attempt that `run` has made. Each is then made by `run_bare`,
    where it must arrive, which also gives the first its time. `missing` ones arrive nowhere."""
    with ExitStack() as stack:
        targets = {channel: stack.enter_context(closing(Site())) for channel in attempts}
        for channel, target in targets.items():
            run(aimed(attempts[channel], target))
            eventually(lambda: run("1")["ok"])
        # A new window hides the tab, which then stops drawing.
        for channel in sorted(targets.keys() - set(missing), key="window.open".__eq__):
            with closing(Site()) as control:
                run_bare(f"(async () => {{ {aimed(attempts[channel], control)} }})()")
                eventually(lambda control=control: wait() or control.contacts)
        yield targets
