"""How a call of `page` fails, in words that the model can mend its code from."""

import re

from playwright.async_api import Error

from .locators import in_javascript

_NOISE = re.compile(r"\x1b\[[0-9;]*m|\n=+ logs =+|\n={20,}")


class PageError(Exception):
    """One call of `page` failed. It is thrown in the run's code, under this name."""

    def __init__(self, message: str, name: str = "PageError") -> None:
        super().__init__(message)
        self.name = name


def cause_of(error: Error) -> str:
    """Playwright's message, with each line of its log of retries said once."""
    head, _, log = _NOISE.sub("", error.message).partition("Call log:")
    lines = dict.fromkeys(re.sub(r"^[\s-]*(\d+ . )?", "", line) for line in log.splitlines())
    told = [line for line in lines if re.search(r"waiting for (get|loc)|not |intercepts", line)]
    return in_javascript(" ".join([re.sub(r"^\w+\.\w+: ", "", head.strip()), *told[:4]])[:1200])
