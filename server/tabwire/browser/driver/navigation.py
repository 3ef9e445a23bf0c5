"""Where the tabs are, and on what kind of device."""

import re
from typing import Any

from playwright.async_api import Error, Response
from playwright.async_api import Page as Tab

from .app import App
from .errors import PageError
from .locators import arguments
from .page_calls import PageCall, snake

# Latency in milliseconds, and bytes a second down and up.
_NETWORKS = {
    "online": (0, -1, -1),
    "offline": (0, -1, -1),
    "3g": (2000, 50_000, 50_000),
    "slow-4g": (562, 180_000, 84_000),
    "fast-4g": (165, 1_012_000, 169_000),
}
_EMULATED = ("viewport", "colorScheme", "reducedMotion", "locale", "cpu", "network")


async def go(app: App, call: PageCall) -> dict[str, Any] | None:
    tab = app.tab(call.tab)
    positional, options = arguments(tab, call.args)
    if call.method != "goto":
        return _summary(await getattr(tab, snake(call.method))(**options))
    return _summary(await _visit(app, tab, app.resolve(tab, *positional), **options))


async def open_tab(app: App, call: PageCall) -> int:
    opener = app.tab(call.tab)
    url = app.resolve(opener, call.argument(0))
    context = opener.context if call.method == "newTab" else await app.new_context()
    tab = await app.new_tab(context)
    await _visit(app, tab, url)
    return app.tabs.index(tab)


async def wait_for_tab(app: App, call: PageCall) -> int:
    if call.argument(0) not in ("popup", "page"):
        raise PageError(
            'waitForEvent takes only "popup". For a file chooser, call setInputFiles on the '
            'button that opens it; for a dialog, page.once("dialog", listener).'
        )
    return app.tabs.index(await app.tab(call.tab).wait_for_event("popup"))


async def wait_for_response(app: App, call: PageCall) -> dict[str, Any] | None:
    tab = app.tab(call.tab)
    [wanted], options = arguments(tab, call.args)
    if isinstance(wanted, str):
        wanted = re.compile(".*".join(map(re.escape, re.split(r"\*+", wanted.strip("*")))))
    search = wanted.search
    return _summary(await tab.wait_for_event("response", lambda r: bool(search(r.url)), **options))


async def wait_for_url(app: App, call: PageCall) -> None:
    tab = app.tab(call.tab)
    [wanted], options = arguments(tab, call.args)
    if isinstance(wanted, str) and wanted.startswith("/"):
        wanted = app.resolve(tab, wanted)
    await tab.wait_for_url(wanted, **options)


async def set_patience(app: App, call: PageCall) -> None:
    app.set_patience(float(call.args[0]))


async def emulate(app: App, call: PageCall) -> None:
    tab = app.tab(call.tab)
    wanted = dict(call.args[0]) if call.method == "emulate" else {"viewport": call.args[0]}
    if unknown := wanted.keys() - _EMULATED:
        raise PageError(f"emulate takes {', '.join(_EMULATED)}; not {', '.join(unknown)}.")
    debugger = await app.debugger(tab)
    if size := wanted.get("viewport"):
        await tab.set_viewport_size({"width": size["width"], "height": size.get("height", 800)})
    if media := {snake(n): wanted[n] for n in ("colorScheme", "reducedMotion") if n in wanted}:
        await tab.emulate_media(**media)
    if locale := wanted.get("locale"):
        agent = await tab.evaluate("navigator.userAgent")
        await debugger.send("Emulation.setLocaleOverride", {"locale": locale})
        await debugger.send(
            "Emulation.setUserAgentOverride", {"userAgent": agent, "acceptLanguage": locale}
        )
    if "cpu" in wanted:
        await debugger.send("Emulation.setCPUThrottlingRate", {"rate": wanted["cpu"] or 1})
    if "network" in wanted:
        network = wanted["network"] or "online"
        if network not in _NETWORKS:
            raise PageError(f"network is one of {', '.join(_NETWORKS)}.")
        names = ("latency", "downloadThroughput", "uploadThroughput")
        conditions = dict(zip(names, _NETWORKS[network], strict=True))
        await debugger.send("Network.enable")
        await debugger.send(
            "Network.emulateNetworkConditions", {"offline": network == "offline", **conditions}
        )


async def _visit(app: App, tab: Tab, url: str, **options: Any) -> Response | None:
    try:
        return await tab.goto(url, **options)
    except Error as error:
        if (cause := app.journal.explain(url, error.message)) != error.message:
            raise PageError(f"{url} was {cause}.") from None
        raise


def _summary(response: Response | None) -> dict[str, Any] | None:
    return {"url": response.url, "status": response.status} if response else None
