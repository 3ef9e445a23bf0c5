"""What came of one `check` or `expect`."""

from dataclasses import dataclass

from tabwire.protocol import RunError

from ..calls.page_call import PageCall


@dataclass
class AssertionResult:
    label: str
    source: str
    held: bool
    seen: str

    def error(self, call: PageCall) -> RunError:
        is_check = call.method == "assert"
        named = f'The check "{self.label}"' if is_check else self.label
        name = "CheckError" if is_check else "ExpectError"
        return RunError(name=name, message=f"{named} is false. Seen: {self.seen}")

    def counts(self, call: PageCall) -> bool:
        """Of a tentative one, only the success is kept."""
        return self.held or not call.is_tentative
