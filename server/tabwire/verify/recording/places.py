"""Follows where a visit is: on the page that it asked for, on another one, or off the app."""

from contextlib import suppress
from urllib.parse import urldefrag, urlsplit

from tabwire.browser.driver.calls.errors import PageError
from tabwire.browser.driver.methods.action import Action
from tabwire.browser.driver.methods.effects import subject_type
from tabwire.browser.driver.session.app import App
from tabwire.browser.driver.session.setup import is_web_address

from ..origins import origin
from ..steps import ABOUT_ADDRESS, Place, Step
from .kinds import kind_of

_BLANK = "about:blank"


class Places:
    def __init__(self, app: App) -> None:
        self.seen_elsewhere = ""
        """Another origin that the script can have taken values from."""
        self.has_navigated = False
        self._app = app
        self._own = origin(app.url)
        self._opened: set[str] = set()
        """The origins that code went to by itself, and was not led to by the app."""
        self._framed = ""
        """Another origin that code has put into a frame of the app."""
        self._asked = {0: app.url}
        """By the tab's number, until there is input."""
        self._sent: dict[tuple[str, str], str] = {}
        """By each page that the app sent the visit to, the address that was asked for."""

    def ask(self, tab: int, url: str) -> None:
        self._asked[tab] = url
        self._sent.pop(page_of(url), None)

    def note(self, action: Action) -> None:
        """Before each call."""
        app, method = self._app, action.call.method
        self._note_redirects()
        urls = list(app.addresses().values())
        with suppress(PageError, ValueError):
            if kind_of(action) == "input" or method in ("goBack", "goForward"):
                self._asked.clear()
                # Input may lead back to a page that was left, as signing out does.
                shown = set(map(page_of, urls)) if kind_of(action) == "input" else self._sent
                self._sent = {page: it for page, it in self._sent.items() if page in shown}
            elif method == "newPage" or (method == "goto" and action.call.argument(0) == _BLANK):
                self._opened.add(_BLANK)
            elif url := _destination(action):
                urls.append(url)
                self._opened.add(origin(url))
                if method == "goto" and subject_type(action) == "Page":
                    self.ask(action.call.tab, url)
                    self.has_navigated = True
                elif method in ("newTab", "newContext"):
                    self.ask(len(app.tabs), url)
                elif subject_type(action) == "Frame" and origin(url) != self._own:
                    self._framed = origin(url)
        others = [o for url in urls if is_web_address(url) and (o := origin(url)) != self._own]
        self.seen_elsewhere = next(iter(others), self.seen_elsewhere)

    def locate(self, action: Action, step: Step) -> None:
        """For an input before it is given, and for an assertion once it is decided."""
        for fetched in set(map(origin, self._app.fetched)) - {self._own}:
            self._opened.add(fetched)
            self.seen_elsewhere = fetched
        is_response = subject_type(action) == "APIResponse"
        tab = self._app.tabs[action.call.tab]
        here = self._framed or origin(action.subject.url if is_response else tab.url)
        if here == self._own or (here == _BLANK and here not in self._opened):
            # What is not about one object may rest on anything that the script has seen.
            here = self.seen_elsewhere if action.call.method in ("assert", "expected") else ""
        # The app may lead to another site, to log in there or as a link should.
        was_led = is_web_address(here) and here not in self._opened
        if not (was_led and (step.kind == "input" or ABOUT_ADDRESS.search(step.code))):
            step.elsewhere = here
        if not is_response:
            self._note_redirects()
            status = self._app.log.statuses.get(urldefrag(tab.url).url, 200)
            step.place = Place(tab.url, status, self._sent.get(page_of(tab.url)))

    def _note_redirects(self) -> None:
        """One by script comes at any time after the load."""
        for tab, url in self._app.addresses().items():
            if (asked := self._asked.get(tab)) and page_of(url) != page_of(asked):
                self._sent[page_of(url)] = asked


def page_of(url: str) -> tuple[str, str]:
    """What tells pages apart. Some apps keep their path after the #."""
    address = urlsplit(url)
    route = address.fragment.lstrip("!").partition("?")[0]
    path = address.path.removesuffix("index.html").rstrip("/")
    return path, route.rstrip("/") if route.startswith("/") else ""


def _destination(action: Action) -> str | None:
    method, kind, target = action.call.method, subject_type(action), action.call.argument(0)
    opens = kind in ("Page", "Frame") and method in ("goto", "newTab", "newContext")
    if opens or (kind == "APIRequestContext" and isinstance(target, str)):
        return action.app.resolve(action.tab, target)
    return None
