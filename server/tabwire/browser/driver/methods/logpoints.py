"""`page.logpoints()`: logs a value whenever the app passes a line, with no change to its source."""

import re
from contextlib import suppress

from playwright.async_api import Error

from .action import Action


async def replace(action: Action) -> list[bool]:
    """Says of each whether its line is in a script that has loaded."""
    wanted = action.value(0)
    if not isinstance(wanted, list) or any({*point} != {"url", "line", "log"} for point in wanted):
        raise ValueError('pass a list like [{url: "app.js", line: 12, log: "cart.length"}]')
    key = f"logpoints {action.call.tab}"
    if earlier := action.app.recordings.pop(key, None):
        with suppress(Error):
            await earlier.detach()
    if not wanted:
        return []
    session = action.app.recordings[key] = await action.tab.context.new_cdp_session(action.tab)

    async def resume(_: object) -> None:
        """The app's own `debugger` statements would now stop it."""
        with suppress(Error):
            await session.send("Debugger.resume")

    session.on("Debugger.paused", resume)
    await session.send("Debugger.enable")
    found = []
    for point in wanted:
        url = point["url"]
        place = {
            "urlRegex": url.pattern if isinstance(url, re.Pattern) else re.escape(url),
            "lineNumber": int(point["line"]) - 1,
            "condition": f"console.log({point['log']}\n), false",
        }
        found.append(bool((await session.send("Debugger.setBreakpointByUrl", place))["locations"]))
    return found
