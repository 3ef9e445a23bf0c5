"""The MCP server: one tool, over standard input and output."""

import asyncio
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from anyio import AsyncFile
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ..llm.prompts import NOTICES, TOOL
from ..llm.reports import worded
from ..protocol import Report
from .target import TEXTS, Supervisor

# Clients give up on a server that takes much longer to greet them.
_GREETING_SECONDS = 20
# Claude Code cuts instructions at 2,048 characters, as it does a tool's description.
_INSTRUCTIONS_BYTES = 2000


class ToolServer:
    def __init__(self, supervisor: Supervisor, introduction: str) -> None:
        self._supervisor = supervisor
        self._introduction = introduction
        self._due: str | None = None
        """The docs that the client has yet to get. None while there is no page to give any."""

    async def serve(self, *streams: AsyncFile[str]) -> None:
        """Until the client closes its end of the two streams, by default the standard ones."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._supervisor.tried.wait(), _GREETING_SECONDS)
        instructions = TEXTS["instructions"]
        if docs := self._supervisor.docs():
            instructions, self._due = divided(f"{instructions}\n\n{docs}")
        server: Server[Any] = Server(
            "tabwire",
            version=version("tabwire"),
            instructions=instructions,
            on_list_tools=self._list,
            on_call_tool=self._call,
        )
        async with stdio_server(*streams) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    async def _list(self, _: object, __: object) -> types.ListToolsResult:
        description = f"{TEXTS['tool']}\n\n{self._introduction}"
        tool = types.Tool(
            name=TOOL["name"], description=description, input_schema=TOOL["parameters"]
        )
        return types.ListToolsResult(tools=[tool])

    async def _call(self, _: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        code = (call.arguments or {}).get("code")
        if call.name != TOOL["name"]:
            return _refused(NOTICES["unknown_tool"].format(name=call.name))
        if not isinstance(code, str):
            return _refused(NOTICES["no_code"])
        report = await self._supervisor.run(code)
        content = _content(report)
        # A page may come after the instructions, as a paired tab always does.
        if docs := self._supervisor.docs() if self._due is None else self._due:
            self._due = ""
            content.append(types.TextContent(type="text", text=docs))
        return types.CallToolResult(content=content, is_error=not report.ok)


def divided(text: str) -> tuple[str, str]:
    """The instructions, and the rest. It is cut before an object's heading, or else a line."""
    if len(text.encode()) <= _INSTRUCTIONS_BYTES:
        return text, ""
    notice = f"\n\n{TEXTS['more_docs']}"
    fits = text.encode()[: _INSTRUCTIONS_BYTES - len(notice)].decode(errors="ignore")
    end = fits.rfind("\n## " if "\n## " in fits else "\n")
    return text[:end].rstrip() + notice, text[end:].lstrip()


def _content(report: Report) -> list[types.ContentBlock]:
    content: list[types.ContentBlock] = [types.TextContent(type="text", text=worded(report))]
    for picture in report.pictures:
        kind, _, data = picture.removeprefix("data:").partition(";base64,")
        content.append(types.ImageContent(type="image", data=data, mime_type=kind))
    return content


def _refused(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=True)
