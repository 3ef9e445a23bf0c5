"""Answers the app's dialogs as the run's listeners ask."""

import asyncio
from contextlib import suppress

from playwright.async_api import Dialog

from .errors import PageError
from .journal import Journal
from .page_calls import PageCall
from .realm import Realm, RealmLostError

_LISTENER_SECONDS = 5


async def answer_dialog(
    realm: Realm, journal: Journal, tab: int, dialog: Dialog
) -> tuple[bool, str | None]:
    """Whether to accept it, and with what text."""
    info = {"type": dialog.type, "message": dialog.message, "defaultValue": dialog.default_value}
    with suppress(RealmLostError, PageError, TimeoutError):
        answer = await asyncio.wait_for(realm.ask("dialog", tab, info), _LISTENER_SECONDS)
        if isinstance(answer, dict):
            text = answer.get("text")
            return bool(answer.get("accept")), None if text is None else str(text)
    accept = dialog.type in ("alert", "beforeunload")
    journal.problems.append(
        f'The {dialog.type} dialog "{dialog.message}" had no listener, and was '
        f"{'accepted' if accept else 'dismissed'}. To answer it, first call "
        'page.once("dialog", (dialog) => dialog.accept()).'
    )
    return accept, None


def listener_code(tab: int, accept: bool, text: str | None) -> str:
    """The JavaScript that would give the same answer again."""
    reply = PageCall(method="accept" if accept else "dismiss", args=[text] * bool(text))
    listener = {"$source": f"(dialog) => {reply.written().replace('await page', 'dialog', 1)}"}
    return PageCall(tab=tab, method="once", args=["dialog", listener]).written()
