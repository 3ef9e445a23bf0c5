"""One call of run code, with its subject and its arguments turned into Playwright's."""

import base64
import inspect
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from playwright.async_api import Error, Frame, Locator
from playwright.async_api import Page as Tab

from ..calls.api import WITHHELD, member_of
from ..calls.errors import PageError
from ..calls.locators import chain_in
from ..calls.page_call import Chain, Json, PageCall, ref_in, tagged
from ..session.app import App

Callback = Callable[..., Awaitable[Any]]

# Types of a parameter that takes an object itself. Any other object is one of options.
_TAKES_OBJECT = re.compile(r"Dict|Any|_api_structures")
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
_BY_SELECTOR = re.compile(
    r"(dbl)?click|hover|tap|fill|clear|press(Sequentially)?|type|(un)?check|setChecked|focus|blur"
    r"|selectOption|setInputFiles|dispatchEvent|textContent|inner(Text|HTML)|inputValue"
    r"|getAttribute|is(Visible|Hidden|Enabled|Disabled|Checked|Editable)|\$\$?eval|dragAndDrop"
)
_ON_A_LOCATOR = {"$eval": "evaluate", "$$eval": "evaluateAll", "dragAndDrop": "dragTo"}


@dataclass
class Action:
    app: App
    call: PageCall
    callback: Callable[[int], Callback] | None = None
    """Gives a function of the run's by its number. A check has none."""
    _portable: PageCall | None = None

    def __post_init__(self) -> None:
        call = self.call
        if not call.chain and call.args and _BY_SELECTOR.fullmatch(call.method):
            is_frame = call.handle and isinstance(self.app.handles.get(call.handle), Frame)
            if is_frame or not call.handle:
                self.call = _on_its_locator(call)

    @cached_property
    def subject(self) -> Any:
        return self.follow(self.call.reference)

    @property
    def tab(self) -> Tab:
        subject = self.subject
        if isinstance(subject, Locator | Frame):
            return subject.page
        return subject if isinstance(subject, Tab) else self.app.tab(self.call.tab)

    @property
    def method(self) -> Any:
        """Playwright's own, of the name that was called."""
        return getattr(self.subject, member_of(self.subject, self.call.method, "call").attribute)

    def follow(self, reference: Json) -> Any:
        handle = reference.get("handle")
        subject = self.app.handles.get(handle) if handle else self.app.tab(reference.get("tab", 0))
        for step in reference["$chain"]:
            name, *args = step
            if ref := ref_in(step):
                name, args = "locator", [f"aria-ref={ref}"]
            if name == "connectToServer":
                subject = self.app.socket_servers[subject]
            else:
                subject = getattr(subject, member_of(subject, name, "step", "part").attribute)
                if callable(subject):
                    subject = subject(**self.bound(subject, args))
        return subject

    def value(self, index: int) -> Any:
        return self.decoded(self.call.argument(index))

    def options(self) -> Json:
        return self.bound(self.method)

    def bound(self, method: Any, args: list[Any] | None = None, *, files: str = "") -> Json:
        """JavaScript's arguments and options as the method's keywords.

        A parameter that can name a file is refused, unless `files` says that the caller sees to it.
        """
        parameters = inspect.signature(method).parameters
        places = [p for p in parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
        names = {name.replace("_", ""): name for name in parameters}
        keywords: Json = {}
        for index, given in enumerate(self.call.args if args is None else args):
            value, place = self.decoded(given), places[index] if index < len(places) else None
            if place and (type(value) is not dict or _TAKES_OBJECT.search(str(place.annotation))):
                keywords[place.name] = value
            elif type(value) is dict:
                for option, item in value.items():
                    if f"{{{option}}}" in WITHHELD and option != "path":
                        raise refusal(option)
                    if option.lower() not in names:
                        raise ValueError(f'it has no option "{option}"')
                    keywords[names[option.lower()]] = item
            elif value is not None:
                raise ValueError(f"argument {index + 1} is one too many")
        for name, value in keywords.items():
            if name != files and _names_a_file(parameters[name], value):
                raise refusal("path")
        return keywords

    def decoded(self, value: Any) -> Any:
        match value:
            case {"$regex": pattern, "flags": flags}:
                unnamed = re.sub(r"\(\?<\w+>", "(", pattern)
                return re.compile(unnamed, sum(_FLAGS.get(flag, 0) for flag in set(flags)))
            case {"$chain": _}:
                return self.follow(value)
            case {"$bytes": encoded}:
                return base64.b64decode(encoded)
            case {"$new": "Date", "of": text}:
                return datetime.fromisoformat(text).astimezone(UTC)
            case {"$new": _, "of": contents}:
                return self.decoded(contents)
            case {"$word": word}:
                return None if word == "undefined" else float(word.removesuffix("n"))
            case {"$source": _, "callback": int(number)} if self.callback:
                return self.callback(number)
            case {"$source": _}:
                raise PageError("This call takes no function. Pass text or a RegExp.", "TypeError")
            case {"$object": dict(fields)} | dict(fields):
                return {key: self.decoded(item) for key, item in fields.items()}
            case list():
                return [self.decoded(item) for item in value]
        return value

    async def portable(self) -> PageCall:
        """The call as another visit could make it, which lacks the snapshot's ids."""
        if self._portable:
            return self._portable
        call = self._portable = self.call.model_copy(deep=True)
        for reference in tagged([call.reference, call.args], "$chain"):
            chain: Chain = reference["$chain"]
            if chain and ref_in(chain[0]):
                with suppress(Error, PageError):
                    element = self.follow({**reference, "$chain": chain[:1]})
                    chain[:1] = chain_in(str(await element.normalize())) or chain[:1]
        return call


def refusal(option: str) -> PageError:
    return PageError(f"The option {option} is withheld: {WITHHELD[f'{{{option}}}']}", "TypeError")


def _names_a_file(parameter: inspect.Parameter, value: Any) -> bool:
    items = value if isinstance(value, list) else [value]
    return "Path" in str(parameter.annotation) and any(isinstance(item, str) for item in items)


def _on_its_locator(call: PageCall) -> PageCall:
    """`page.click(selector)` is a click on the first match."""
    target, *args = call.args
    is_strict = bool(args and isinstance(args[-1], dict) and args[-1].get("strict"))
    if args and isinstance(args[-1], dict) and not call.method.endswith("eval"):
        args[-1] = {name: value for name, value in args[-1].items() if name != "strict"}

    def reference(given: Any) -> Json:
        if isinstance(given, dict):
            return {**call.reference, **given}
        step = ["locator", given]
        takes_all = is_strict or call.method == "$$eval" or ref_in(step)
        return {**call.reference, "$chain": [step] if takes_all else [step, ["first"]]}

    if call.method == "dragAndDrop" and args:
        args[0] = reference(args[0])
    found = reference(target)
    method = _ON_A_LOCATOR.get(call.method, call.method)
    return PageCall(
        tab=found["tab"], handle=found["handle"], chain=found["$chain"], method=method, args=args
    )
