"""Where the tabs are, and on what kind of device."""

import asyncio
from datetime import datetime
from time import monotonic
from typing import Any

from playwright.async_api import BrowserContext, Error, Frame, Response
from playwright.async_api import Page as Tab

from ..calls.errors import PageError
from ..session.app import App
from .action import Action

# Latency in milliseconds, and bytes a second down and up.
_NETWORKS = {
    "online": (0, -1, -1),
    "offline": (0, -1, -1),
    "3g": (2000, 50_000, 50_000),
    "slow-4g": (562, 180_000, 84_000),
    "fast-4g": (165, 1_012_000, 169_000),
}
_EMULATED = "viewport, colorScheme, reducedMotion, locale, userAgent, cpu, network, cache"
_MEDIA = {"colorScheme": "color_scheme", "reducedMotion": "reduced_motion"}
# The others name files, or the way to the network. A new one must be judged before it is added.
_CONTEXT_OPTIONS = """accept_downloads base_url bypass_csp color_scheme contrast device_scale_factor
    extra_http_headers forced_colors geolocation has_touch http_credentials ignore_https_errors
    is_mobile java_script_enabled locale offline permissions reduced_motion screen service_workers
    storage_state strict_selectors timezone_id user_agent viewport""".split()  # noqa: SIM905
_POLL_SECONDS = 0.05


async def goto(action: Action) -> Response | None:
    options = action.options()
    target = options.pop("url", None)
    url = target if target == "about:blank" else action.app.resolve(action.tab, target)
    return await _visit(action.app, action.subject, url, **options)


async def open_tab(action: Action) -> Tab:
    app, opener = action.app, action.tab
    url = app.resolve(opener, action.call.argument(0))
    context = opener.context if action.call.method == "newTab" else await app.new_context()
    tab = await app.new_tab(context)
    await _visit(app, tab, url)
    return tab


async def new_context(action: Action) -> BrowserContext:
    options = action.bound(action.subject.new_context, files="storage_state")
    # A device names the browser that it has, which Playwright too leaves to the caller.
    options.pop("default_browser_type", None)
    if isinstance(name := options.get("storage_state"), str):
        options["storage_state"] = action.app.setup.load_state(name)
    if others := options.keys() - _CONTEXT_OPTIONS:
        raise ValueError(f"the option {others.pop()} is not offered")
    action.app.redactor.learn_password((options.get("http_credentials") or {}).get("password", ""))
    return await action.app.new_context(**options)


async def set_storage_state(action: Action) -> None:
    state = action.value(0)
    await action.method(action.app.setup.load_state(state) if isinstance(state, str) else state)


async def new_page(action: Action) -> Tab:
    is_context = isinstance(action.subject, BrowserContext)
    return await action.app.new_tab(action.subject if is_context else await new_context(action))


async def close(action: Action) -> None:
    if action.subject is action.app.tabs[0].context:
        raise PageError(
            "close is withheld for the context that holds `page`: Tabwire closes it as it ends. "
            "Leave it out.",
            "TypeError",
        )
    await action.method(**action.options())


async def wait_for_url(action: Action) -> None:
    options = action.options()
    wanted = options.pop("url")
    if not callable(wanted):
        await action.method(action.app.pattern(action.tab, wanted), **options)
        return
    milliseconds = options.get("timeout", action.app.timeout_ms)
    if not await url_matches(action.subject, wanted, milliseconds):
        raise PageError(f"waitForURL: it was still {action.subject.url} after {milliseconds:g} ms.")
    if (state := options.get("wait_until", "load")) != "commit":
        await action.subject.wait_for_load_state(state)


async def url_matches(
    place: Tab | Frame, test: Any, milliseconds: float, goal: bool = True
) -> bool:
    """Playwright for Python cannot wait for a test that answers from another page."""
    deadline = monotonic() + milliseconds / 1000
    while await test(place.url, as_url=True) != goal:
        if milliseconds and monotonic() > deadline:
            return False
        await asyncio.sleep(_POLL_SECONDS)
    return True


async def set_timeout(action: Action) -> None:
    action.app.set_timeout(float(action.call.args[0]))


async def set_clock(action: Action) -> None:
    """A number is of milliseconds in JavaScript, and of seconds in Python."""
    options = action.options()
    time = options.get("time")
    if isinstance(time, int | float):
        options["time"] = time / 1000
    elif isinstance(time, datetime):
        options["time"] = time.isoformat()
    await action.method(**options)


async def set_size(action: Action) -> None:
    await _resize(action.tab, action.value(0))


async def _resize(tab: Tab, size: Any) -> None:
    await tab.set_viewport_size({"width": size["width"], "height": size.get("height", 800)})


async def emulate_media(action: Action) -> None:
    """Python spells the end of an emulation as a word."""
    await action.method(**{name: value or "null" for name, value in action.options().items()})


async def emulate(action: Action) -> None:
    app, tab, wanted = action.app, action.tab, dict(action.call.args[0])
    if unknown := wanted.keys() - _EMULATED.split(", "):
        raise PageError(f"emulate takes {_EMULATED}; not {', '.join(unknown)}.")
    debugger = await app.debugger(tab)
    if size := wanted.get("viewport"):
        await _resize(tab, size)
    if media := {word: wanted[name] for name, word in _MEDIA.items() if name in wanted}:
        await tab.emulate_media(**media)
    if locale := wanted.get("locale"):
        await debugger.send("Emulation.setLocaleOverride", {"locale": locale})
    if locale or wanted.get("userAgent"):
        agent, language = await tab.evaluate("[navigator.userAgent, navigator.languages.join()]")
        browser = {
            "userAgent": wanted.get("userAgent", agent),
            "acceptLanguage": locale or language,
        }
        await debugger.send("Emulation.setUserAgentOverride", browser)
    if "cache" in wanted:
        await debugger.send("Network.enable")
        await debugger.send("Network.setCacheDisabled", {"cacheDisabled": not wanted["cache"]})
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


async def _visit(app: App, tab: Tab | Frame, url: str, **options: Any) -> Response | None:
    try:
        return await tab.goto(url, **options)
    except Error as error:
        if (cause := app.log.explain(url, error.message)) != error.message:
            raise PageError(f"{url} was {cause}.") from None
        raise
