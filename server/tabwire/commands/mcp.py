"""`tabwire mcp`."""

import asyncio
import os
import signal
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from ..errors import CannotRunError
from ..extras import require
from ..maps.paths import files_of
from ..mcp.paired import PairedTab
from ..mcp.target import TEXTS, Opener, Supervisor, Target
from ..protocol import Report
from .files import check_files, distinct
from .outcome import CANNOT_RUN, WENT_WELL, note
from .site import configured_site


def serve(options: Namespace) -> int:
    opens_browser = bool(options.url or options.headless)
    require(*(["mcp", "playwright"] if opens_browser else ["mcp"]))
    if not opens_browser and (options.open or options.allow_host):
        raise CannotRunError("--open and --allow-host need --headless: a paired tab has its own.")
    if options.url and options.headless:
        raise CannotRunError("Give --url for your app or --headless for the studio, not both.")
    if options.bridge and opens_browser:
        raise CannotRunError("--bridge pairs with your own tab, so give no --url or --headless.")
    check_files(options)

    opener: Opener
    introduction = TEXTS["studio"]
    if options.url:
        from ..browser.redaction import Redactor
        from .driven import setup_of

        opener = partial(_driven, options)
        introduction = TEXTS["driven"].format(url=Redactor().text(setup_of(options).url)[:200])
    elif options.headless:
        opener = partial(_studio, options)
    else:
        site = partial(configured_site, options)
        opener = PairedTab(options.port, site, options.timeout, options.bridge).open
        introduction = TEXTS["app" if options.bridge else "studio"]
    # A paired tab's port is taken only once the tool is used, since clients start every server.
    asyncio.run(_serve(Supervisor(opener, eager=opens_browser), introduction))
    return WENT_WELL


async def _serve(supervisor: Supervisor, introduction: str) -> None:
    from ..mcp.server import ToolServer

    told_to_end = asyncio.Event()
    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        with suppress(AttributeError, NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(getattr(signal, name), told_to_end.set)
    working = asyncio.create_task(supervisor.work())
    serving = asyncio.create_task(ToolServer(supervisor, introduction).serve())
    ending = asyncio.create_task(told_to_end.wait())
    await asyncio.wait([working, serving, ending], return_when=asyncio.FIRST_COMPLETED)
    working.cancel()
    await asyncio.wait([working])
    if not working.cancelled() and (fault := working.exception()):
        cause = f"{type(fault).__name__}: {fault}"
        note(f"tabwire: The server had a fault ({cause}). Start it again.")
    if not serving.done():
        # The thread that reads standard input cannot be interrupted, and would hold up the exit.
        os._exit(WENT_WELL if told_to_end.is_set() else CANNOT_RUN)


@asynccontextmanager
async def _studio(options: Namespace) -> AsyncIterator[Target]:
    from ..browser.launch import launcher
    from ..maps.headless import HeadlessStudio

    studio = HeadlessStudio({})

    async def run(code: str) -> Report:
        return Report.model_validate(await studio.call("run", code))

    async with launcher() as launch:
        await studio.open(await launch.browser())
        try:
            await studio.call(
                "configure", {"allowHosts": options.allow_host, "timeout": options.timeout}
            )
            for path in distinct(options.open):
                if isinstance(path, str):
                    note(*await studio.call("openAddress", path, None, {}))
                else:
                    note(*await studio.call("open", files=files_of(path)))
            docs = await studio.call("docs")
            yield Target(run, lambda: docs, partial(studio.call, "stop"))
        finally:
            await studio.close()


@asynccontextmanager
async def _driven(options: Namespace) -> AsyncIterator[Target]:
    from .driven import driver_for

    async with driver_for(options) as driver:
        exposed = await driver.app.docs()
        docs = exposed and TEXTS["exposed"].format(docs=exposed)
        yield Target(driver.run, lambda: docs, driver.stop)
