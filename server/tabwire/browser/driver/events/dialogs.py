"""Lets the run's listeners answer the app's dialogs, and answers those that they leave."""

import asyncio
from contextlib import suppress

from playwright.async_api import Dialog

from ..methods.action import Action
from ..session.app import App
from .listeners import Listeners

_LISTENER_SECONDS = 5

Answer = tuple[bool, str | None]
"""Whether to accept, and with what text."""


class Dialogs:
    def __init__(self, app: App, listeners: Listeners) -> None:
        self._app = app
        self._listeners = listeners
        self._open: dict[Dialog, asyncio.Future[Answer]] = {}

    async def ask(self, dialog: Dialog) -> Answer:
        """All listeners hear of it, the newest first, and the first answer counts."""
        answer = self._open[dialog] = asyncio.Future[Answer]()
        listeners = self._listeners.for_dialog(dialog)
        tellings = [self._listeners.tell(listener, dialog) for listener in listeners]
        # After a wait, the code that answers is the run's own, so nothing says when it is done.
        is_awaited = any(listener.kind == "wait" for listener in listeners)
        told = asyncio.Future[object]() if is_awaited else asyncio.gather(*tellings)
        with suppress(TimeoutError):
            async with asyncio.timeout(_LISTENER_SECONDS if listeners else 0):
                await asyncio.wait([answer, told], return_when=asyncio.FIRST_COMPLETED)
        del self._open[dialog]
        if answer.done():
            return answer.result()
        lacking = "answer" if listeners else "listener"
        accept = dialog.type in ("alert", "beforeunload")
        self._app.log.problems.append(
            f'The {dialog.type} dialog "{dialog.message}" had no {lacking}, and was '
            f"{'accepted' if accept else 'dismissed'}. To answer it, first call "
            'page.once("dialog", (dialog) => dialog.accept()).'
        )
        return accept, None

    async def answer(self, action: Action) -> None:
        text, answer = action.value(0), self._open.get(action.subject)
        if answer and not answer.done():
            answer.set_result((action.call.method == "accept", None if text is None else str(text)))
