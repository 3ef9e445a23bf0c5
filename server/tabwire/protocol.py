"""The one definition of what a page and the server say to each other over `<mount>/ws`.

Each message is one JSON text frame, tagged by `type`. Unknown fields are ignored, so adding an
optional one needs no new version. `make protocol` regenerates the TypeScript from this module.
"""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

PROTOCOL_VERSION = 2
MAX_MESSAGE_BYTES = 4 * 1024 * 1024
MAX_TRANSCRIPT_BYTES = 16 * 1024 * 1024
MAX_TRANSCRIPT_ENTRIES = 10_000
MAX_DOCS_CHARS = 64_000
MAX_CONTEXT_CHARS = 64_000
LEFT_OUT_PICTURE = "data:image/"
"""A page sends this for a picture that the model no longer sees."""

Id = Annotated[str, Field(min_length=1, max_length=128)]
Context = Annotated[str, Field(max_length=MAX_CONTEXT_CHARS)]
# Any other URL would have the provider fetch an address of the page's choosing.
Picture = Annotated[str, Field(pattern=r"^data:image/")]


class Wire(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
    )


class Filled(Wire):
    """Its writers send every field; its readers forgive a missing one."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class RunError(Filled):
    name: str
    message: str
    line: int | None = None
    """Counted in the code as written, from 1."""


class Check(Wire):
    label: str
    ok: bool


class Report(Filled):
    """What one run of code returned and did.

    Example:
        report = await page.run("return 6 * 7")
        print(report.value if report.ok else report.error)
    """

    ok: bool
    value: Any = None
    error: RunError | None = None
    logs: list[str] = []
    problems: list[str] = []
    """What went wrong without throwing."""
    changes: list[str] = []
    """What differs once the app has settled."""
    rolled_back: bool = False
    truncated: bool = False
    """Whether `value` was cut. The whole of it is in `scratch.last`."""
    ms: int | float = 0
    leftovers: list[str] = []
    """What stays of a failed run, or what a successful one did that cannot be undone."""
    checks: list[Check] = []
    pictures: list[Picture] = []
    """Data URLs from `screenshot()`."""


class Usage(Wire):
    input_tokens: int
    cached_tokens: int
    """The part of `inputTokens` that the provider had cached."""
    output_tokens: int


class PromptEntry(Filled):
    kind: Literal["prompt"] = "prompt"
    text: str
    images: list[Picture] = []
    notes: list[str] = []
    """What the person changed or undid by hand since the last turn."""
    states: list[Context] | None = None
    """The app's state as the turn began, and each other one that it was resumed with here."""


class Kept(Wire):
    """Of how many entries before a response its request held these parts."""

    pictures: NonNegativeInt
    reasoning: NonNegativeInt


class ResponseEntry(Wire):
    kind: Literal["response"] = "response"
    items: list[dict[str, Any]]
    """The provider's output items. Within one response, each `call_id` is unique."""
    usage: Usage | None = None
    issuer: str | None = None
    """Opaque. Tells the server whose ciphertext the items hold."""
    omitted_turns: int | None = None
    """How many of the oldest turns were left out of the request, to fit the model's context."""
    kept: Kept | None = None
    state: Context | None = None
    """The app's state at the request, if the entries before it did not record that."""


class CallEntry(Wire):
    """Belongs to the latest response before it. With neither report nor error, it was cut off."""

    kind: Literal["call"] = "call"
    call_id: str
    report: Report | None = None
    error: str | None = None
    states: list[Context] | None = None
    """Each new state that the app was found in after the call."""


WireFormat = Literal["responses", "chat", "messages"]

Entry = Annotated[PromptEntry | ResponseEntry | CallEntry, Field(discriminator="kind")]


class Settings(Wire):
    """The person's choices. Whatever is absent or empty is the server's default."""

    api_key: str | None = Field(default=None, max_length=4096, repr=False)
    model: str | None = Field(default=None, max_length=256)
    base_url: str | None = Field(default=None, max_length=2048)
    provider: str | None = Field(default=None, max_length=64)
    effort: str | None = Field(default=None, max_length=32)
    api: WireFormat | None = None
    workspace: str | None = Field(default=None, max_length=128)
    """Anthropic's, for an `apiKey` that can act in several."""


class Preset(Wire):
    id: str
    label: str
    base_url: str
    """Empty where each account has its own address."""
    needs_key: bool
    model: str | None = None
    """Used unless another is chosen."""
    key_pattern: str | None = None
    """A regular expression for how its keys begin."""
    efforts: list[str] | None = None
    """The reasoning efforts that its models take, unless `models` says otherwise."""


FailureCode = Literal[
    "noKey",
    "badKey",
    "noCredit",
    "badModel",
    "badUrl",
    "forbiddenUrl",
    "unreachable",
    "rateLimit",
    "provider",
    "refusal",
    "contentFilter",
    "tokenLimit",
    "contextFull",
    "tooLarge",
    "busy",
    "page",
    "internal",
]


class Failure(Wire):
    code: FailureCode
    message: str
    """For the person: the cause and the next step."""
    translations: dict[str, str] | None = None
    """The message in other languages, by their tags."""


# From the page.


class Hello(Wire):
    type: Literal["hello"] = "hello"
    protocol: int
    token: str | None = Field(default=None, max_length=8192, repr=False)
    title: str
    url: str


class Transcript(Wire):
    """The next part of the transcript, ahead of the `turn.start` with the same `turn`."""

    type: Literal["transcript"] = "transcript"
    turn: Id
    entries: list[Entry]


class TurnStart(Wire):
    """Starts or resumes a turn. A page has one at a time: an earlier one is stopped first."""

    type: Literal["turn.start"] = "turn.start"
    turn: Id
    settings: Settings
    docs: str = Field(max_length=MAX_DOCS_CHARS)
    context: Context
    omitted_turns: NonNegativeInt
    """How many of the oldest turns the page has not sent, as the model no longer sees them."""


class TurnStop(Wire):
    type: Literal["turn.stop"] = "turn.stop"
    turn: Id


class RunResult(Wire):
    type: Literal["run.result"] = "run.result"
    id: Id
    report: Report
    context: Context | None = None
    """The app's state after a turn's run. If it is new, the page adds it to the call's `states`."""


class Ping(Wire):
    type: Literal["ping"] = "ping"


class ModelsList(Wire):
    """Also serves as the connection test: the answer has an error if the model is not there."""

    type: Literal["models.list"] = "models.list"
    id: Id
    settings: Settings


class AskFailed(Wire):
    type: Literal["ask.failed"] = "ask.failed"
    id: Id
    message: str


class FunctionCall(Wire):
    """Sent only for a function that `welcome` has offered."""

    type: Literal["function.call"] = "function.call"
    id: Id
    name: Id
    args: list[Any]


PageMessage = Annotated[
    Hello
    | Transcript
    | TurnStart
    | TurnStop
    | RunResult
    | Ping
    | ModelsList
    | AskFailed
    | FunctionCall,
    Field(discriminator="type"),
]


# From the server.


class ServerFunction(Wire):
    name: str
    docs: str
    """For the model."""
    summary: str | None = None
    """For the person: the first paragraph of its docstring."""
    parameters: list[str]
    read_only: bool


class Welcome(Wire):
    type: Literal["welcome"] = "welcome"
    protocol: int
    page_id: str
    server_key: bool
    """This page can start a turn at `baseUrl` without a key of its own."""
    model: str
    base_url: str
    providers: list[Preset]
    functions: list[ServerFunction]
    user: str | None = None
    """Opaque. It differs from one user to the next, where the bridge has an `authorize`."""
    is_user_named: bool | None = None
    """If not, `user` stands for the request's credentials, and changes with them."""


FatalCode = Literal["protocol", "origin", "unauthorized", "malformed", "tooLarge", "rate", "busy"]


class Fatal(Wire):
    """The server closes the socket next. Reconnecting later helps after `rate` and `busy` only."""

    type: Literal["error"] = "error"
    code: FatalCode
    message: str


class Pong(Wire):
    type: Literal["pong"] = "pong"


class Delta(Wire):
    type: Literal["delta"] = "delta"
    turn: str
    kind: Literal["text", "reasoning", "code"]
    index: int
    """Of the item in the response being written."""
    text: str


class Retry(Wire):
    """The request will be sent again. The deltas since the last `response` are void."""

    type: Literal["retry"] = "retry"
    turn: str
    attempt: int
    seconds: float
    message: str
    translations: dict[str, str] | None = None


class Responded(Wire):
    """A completed response, sent before any of its calls run."""

    type: Literal["response"] = "response"
    turn: str
    entry: ResponseEntry


class CallRefused(Wire):
    type: Literal["call.refused"] = "call.refused"
    turn: str
    call_id: str
    error: str


class Run(Wire):
    type: Literal["run"] = "run"
    id: str
    code: str
    timeout: float | None = None
    """Seconds. The page enforces it, since a run may first wait for the person's approval."""
    turn: str | None = None
    call_id: str | None = None
    tool_turn: str | None = None
    """Set for a call of `Page.tool`. Runs that share it are undone together."""


class RunStop(Wire):
    """Withdraws a run that is part of no `turn`: the page stops it, and rolls it back."""

    type: Literal["run.stop"] = "run.stop"
    id: str


class ContextGet(Wire):
    """No code runs. The page answers with a `run.result`, whose value is the tool's context."""

    type: Literal["context.get"] = "context.get"
    id: str


class TurnEnd(Wire):
    """Deltas since the last `response` are void. After `draining`, reconnect and resume."""

    type: Literal["turn.end"] = "turn.end"
    turn: str
    reason: Literal["done", "stopped", "stepCap", "failed", "draining"]
    error: Failure | None = None


class Requested(Wire):
    """The body that goes to the provider: exactly, but with only the start of each picture."""

    type: Literal["request"] = "request"
    turn: str
    body: dict[str, Any]


class Models(Wire):
    type: Literal["models"] = "models"
    id: str
    models: list[str]
    efforts: dict[str, list[str]] | None = None
    """For the models of which it is known."""
    error: Failure | None = None


class Ask(Wire):
    """The page starts a turn with `turn` set to this id, or answers `ask.failed`."""

    type: Literal["ask"] = "ask"
    id: str
    prompt: str


class FunctionResult(Wire):
    type: Literal["function.result"] = "function.result"
    id: str
    value: Any = None
    error: str | None = None


TurnEvent = Delta | Retry | Responded | CallRefused | Requested | TurnEnd
Event = TurnEvent | Run | RunResult
"""What `Page.ask` yields. Tell them apart by `type`, and skip a type that you do not know.

Example:
    async for event in page.ask("What is on the map?"):
        if event.type == "delta" and event.kind == "text":
            print(event.text, end="")
"""

ServerMessage = Annotated[
    Welcome | Fatal | Pong | TurnEvent | Run | RunStop | ContextGet | Models | Ask | FunctionResult,
    Field(discriminator="type"),
]

_page_message: TypeAdapter[PageMessage] = TypeAdapter(PageMessage)


def decode(text: str) -> PageMessage:
    """Raises ValueError for anything that is not a page's message."""
    try:
        return _page_message.validate_json(text)
    except ValidationError as error:
        if error.errors()[0]["type"] != "json_invalid":
            raise
    # JavaScript leaves half an emoji behind when it cuts a string, and pydantic's parser refuses
    # that, as it does very deep nesting.
    try:
        return _page_message.validate_python(well_formed(json.loads(text)))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def encode(message: Wire) -> str:
    return message.model_dump_json(exclude_none=True)


def well_formed(value: Any) -> Any:
    """A JSON value with its lone surrogates, which UTF-8 cannot carry, replaced."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
