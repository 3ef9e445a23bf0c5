"""Turns the steps of a sentence that passed into a script, for `--save-scripts`."""

import re
from collections.abc import Sequence

from .steps import Step


def as_script(steps: list[Step], runs: Sequence[str] = ()) -> str:
    """The steps that a later run needs, without the looking around and the mistakes.

    If one of them cannot stand alone, it is the code of the runs instead.
    """

    def is_needed(step: Step) -> bool:
        if step.finding:
            return step.finding.held
        is_wait = step.code.startswith("await page.waitForFunction")
        return not step.error and (is_wait or step.kind not in ("read", "capture", "script"))

    if not all(step.repeats for step in filter(is_needed, steps)):
        return "".join(f"await (async () => {{\n{code}\n}})();\n" for code in runs)
    lines: list[str] = []
    for step in filter(is_needed, steps):
        # Such a wait was begun before the step that ended it, but is recorded after.
        if re.match(r"await \S+\.waitFor(Event|Response|Request|Navigation)\(", step.code):
            cause = lines.pop() if lines else "undefined"
            both = ", ".join(code.removeprefix("await ") for code in (step.code, cause))
            lines.append(f"await Promise.all([{both}])")
        else:
            lines.append(step.code)
    return "".join(f"{line};\n" for line in lines)
