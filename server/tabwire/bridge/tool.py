"""The one tool, for an agent that is not Tabwire's own."""

import secrets
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from ..llm.prompts import DESCRIPTION, NOTICES, TOOL
from ..llm.reports import outcome
from ..protocol import CallEntry, Report, Run, RunError, well_formed
from .connection import Connection


@dataclass(frozen=True)
class ToolResult:
    """What a call of a `Tool` gives.

    Example:
        result = await tool("await screenshot()")
        print(result.text, len(result.pictures))
    """

    text: str
    """The report, worded for the model."""
    pictures: list[str]
    """Data URLs from `screenshot()`."""
    report: Report


class Tool:
    """Comes from `Page.tool`. Await a call of it with the model's code.

    Example:
        tool = await page.tool()
        print(tool.name, tool.description, tool.parameters, await tool.context())
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._turn = secrets.token_hex(8)
        self.name: str = TOOL["name"]
        self.description = DESCRIPTION
        self.parameters: dict[str, Any] = deepcopy(TOOL["parameters"])
        """A JSON Schema."""

    async def context(self) -> str:
        """For the model: the objects' docs, their state, and what others did since its last call.

        No code runs, so the person is not asked. Raises PageClosedError.
        """
        report = await self._connection.reach(self._connection.runs.context())
        if report.error:
            raise RuntimeError(f"The page could not give its context: {report.error.message}")
        return str(report.value)

    async def __call__(self, code: object = None) -> ToolResult:
        """A failure, a refusal and a model's bad argument are results too.

        Cancelling stops the run and rolls it back. Raises PageClosedError.
        """
        if isinstance(code, str):
            run = Run(id=secrets.token_hex(8), code=well_formed(code), tool_turn=self._turn)
            result, _ = await self._connection.reach(self._connection.runs.run(run))
            report = result.report
        else:
            report = Report(ok=False, error=RunError(name="TypeError", message=NOTICES["no_code"]))
        return ToolResult(outcome(CallEntry(call_id="", report=report)), report.pictures, report)
