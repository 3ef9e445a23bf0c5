"""The public names of the Tabwire that this Python imports, as sets of lines.

A line with " requires " is a demand on callers, and there may be fewer later, but no more.
Any other is an offer, and there may be more later, but no fewer.
"""

import argparse
import dataclasses
import inspect
import json
import os
import tarfile
import typing
from importlib.metadata import entry_points
from unittest import mock

import httpx2
from pydantic import BaseModel, TypeAdapter
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import tabwire
from tabwire import protocol
from tests.support.processes import (
    ROOT,
    TABWIRE,
    environment,
    finished,
    free_port,
    listening,
    succeed,
)
from tests.support.standin import StandIn

REQUIRES = " requires "


def broken(then, now):
    """What a program written for `then` would trip over."""
    gone = [f"gone: {line}" for line in then if REQUIRES not in line and line not in now]
    demands = [line for line in now if REQUIRES in line and line not in then]
    return gone + [f"new: {line}" for line in demands if line.partition(REQUIRES)[0] in then]


def _signature(name, function):
    yield name
    if inspect.iscoroutinefunction(function):
        yield f"{name} is awaited"
    if inspect.isasyncgenfunction(function):
        yield f"{name} is an async stream"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters, 1):
        if parameter.kind is parameter.VAR_POSITIONAL:
            yield f"{name} takes any number by position"
            continue
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} takes {parameter.name} as argument {position}"
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            yield f"{name} takes {parameter.name}="
        if parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD:
            yield f"{name}{REQUIRES}{parameter.name}"


def _members(name, thing):
    for member in dir(thing):
        if member[0] != "_":
            value = getattr(thing, member)
            yield from (
                _signature(f"{name}.{member}", value) if callable(value) else [f"{name}.{member}"]
            )


def _choices(union):
    """The models in a union, however it is annotated or aliased."""
    if inspect.isclass(union):
        return [union] if issubclass(union, BaseModel) else []
    parts = [union.__value__] if hasattr(union, "__value__") else typing.get_args(union)
    return [model for part in parts for model in _choices(part)]


def python(server):
    """`server` has a page connected."""
    for name in tabwire.__all__:
        yield name
        thing = getattr(tabwire, name)
        if inspect.isfunction(thing) or thing is tabwire.Bridge:
            yield from _signature(name, thing)
        elif dataclasses.is_dataclass(thing):
            yield from (f"{name}.{field.name}" for field in dataclasses.fields(thing))
        elif inspect.isclass(thing) and issubclass(thing, BaseModel):
            for field, info in thing.model_fields.items():
                yield f"{name}.{field}"
                if info.is_required():
                    yield f"{name}{REQUIRES}{field}"
    yield from _members("Bridge", server.bridge)
    yield from _members("Page", server.page)
    for event in _choices(tabwire.Event):
        kind = event.model_fields["type"].default
        if kind in ("delta", "retry", "run", "run.result", "turn.end"):
            yield from (f"Event {kind}: {field}" for field in event.model_fields)


def _parser():
    """The command's own, caught as it is about to print its help."""
    [script] = entry_points(group="console_scripts", name="tabwire")
    with (
        mock.patch("sys.argv", ["tabwire", "--help"]),
        mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as printing,
    ):
        try:
            script.load()()
        except SystemExit:
            return printing.call_args.args[0]
    raise AssertionError("tabwire --help did not exit.")


def commands(parser=None, command="tabwire"):
    yield command
    for action in (parser or _parser())._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from commands(inner, f"{command} {name}")
            continue
        for flag in action.option_strings or ["ARGUMENT"]:
            yield f"{command} {flag}{' VALUE' * bool(action.option_strings and action.nargs != 0)}"
            yield from (f"{command} {flag} {choice}" for choice in action.choices or [])
            if isinstance(action, argparse._AppendAction) or action.nargs in ("+", "*"):
                yield f"{command} {flag}, repeated"
            if action.required:
                yield f"{command}{REQUIRES}{flag}"
        # A browser keeps saved work by address.
        if "--port" in action.option_strings:
            yield f"{command} --port is {action.default} by default"


def variables(provider):
    """Each is set, and listed if it has its effect."""
    for field in tabwire.Limits.model_fields:
        name = f"TABWIRE_{field.upper()}"
        with mock.patch.dict(os.environ, {name: "77"}):
            if getattr(tabwire.Limits(), field) == 77:
                yield name

    port, public = free_port(), "https://maps.example"
    url = f"http://127.0.0.1:{port}"
    chosen = environment(
        provider,
        OPENAI_API_KEY="sk-server",
        TABWIRE_TOKEN="open",
        TABWIRE_METRICS_TOKEN="scrape",
        TABWIRE_PUBLIC_URL=public,
        TABWIRE_ALLOW_PROVIDERS="openrouter",
        TABWIRE_BROWSER="no-such-browser",
    )
    with listening([*TABWIRE, "serve", "--no-open", "--port", str(port)], port, env=chosen):
        page = StandIn(url, {"token": "open"}, origin=public)
        page.socket.close()
        scraper = {"Authorization": "Bearer scrape"}
        metrics = httpx2.get(f"{url}/metrics", headers=scraper, trust_env=False)
    welcome = page.welcome
    offered = [preset["id"] for preset in welcome.get("providers", [])]
    effects = {
        "OPENAI_API_KEY": welcome.get("serverKey"),
        "OPENAI_BASE_URL": welcome.get("baseUrl", "").rstrip("/") == provider.url,
        "TABWIRE_MODEL": welcome.get("model") == "scripted",
        "TABWIRE_TOKEN": welcome.get("serverKey"),
        "TABWIRE_METRICS_TOKEN": metrics.status_code == 200,
        "TABWIRE_PUBLIC_URL": welcome["type"] == "welcome",
        "TABWIRE_ALLOW_PROVIDERS": offered == ["openrouter"],
        "TABWIRE_BROWSER": "no-such-browser" in finished([*TABWIRE, "run", "1"], env=chosen).stderr,
    }
    yield from (name for name, heeded in effects.items() if heeded)


PAGES = ["/", "/stage.html", "/healthz", "/metrics", "/tabwire/tabwire.js", "/tabwire/maplibre.js"]
SOCKETS = ["/tabwire/ws", "/pair"]


def routes(server):
    """A mounted app cannot list its routes, so each is tried."""
    with httpx2.Client(base_url=server.url, trust_env=False) as client:
        for method in ("GET", "HEAD"):
            for path in PAGES:
                response = client.request(method, path)
                if response.status_code == 200:
                    yield f"{method} {path}: {response.headers['content-type'].split(';')[0]}"
        for line in client.get("/metrics").text.splitlines():
            if line.startswith("# TYPE tabwire_") and "_created" not in line:
                yield line.replace("# TYPE", "metric")
    for path in SOCKETS:
        try:
            with connect(server.url.replace("http", "ws", 1) + path, proxy=None):
                yield f"socket {path}"
        except InvalidStatus:
            pass


def _fields(path, schema, models):
    """A message's lines, by its names on the wire and not by those of its classes."""
    schema = models[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if choices := schema.get("oneOf") or schema.get("anyOf"):
        for choice in choices:
            yield from _fields(path, choice, models)
    elif fields := schema.get("properties"):
        tags = [field["const"] for field in fields.values() if "const" in field]
        yield (path := " ".join([path, *tags]))
        yield from (f"{path}{REQUIRES}{name}" for name in schema.get("required", []))
        for name, field in fields.items():
            if "const" not in field:
                yield from _fields(f"{path} .{name}", field, models)
    elif "items" in schema:
        yield from _fields(f"{path}[]", schema["items"], models)
    elif schema.get("type") != "null":
        for kind in schema.get("enum") or [schema.get("type", "any")]:
            yield f"{path}: {kind}"


def messages():
    for sender, union in [("page", protocol.PageMessage), ("server", protocol.ServerMessage)]:
        schema = TypeAdapter(union).json_schema()
        for line in _fields(sender, schema, schema["$defs"]):
            # What the server must send is a promise to the page, not a demand on it.
            yield line.replace(REQUIRES, " always has ") if sender == "server" else line


_EXPORTS = """import { build } from "esbuild";
const options = { bundle: true, format: "esm", packages: "external", write: false, metafile: true };
const { metafile } = await build({ ...options, entryPoints: [process.argv[1]] });
console.log(JSON.stringify(Object.values(metafile.outputs)[0].exports));"""


def npm(folder):
    """From the package as it is packed."""
    succeed(["node", "web/build/package.mjs", folder], cwd=ROOT)
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        archive.extractall(folder, filter="data")
    package = folder / "package"
    for path, files in json.loads((package / "package.json").read_bytes())["exports"].items():
        entry = "tabwire" + path[1:]
        if entry == "tabwire/unstable" or not files["default"].endswith(".js"):
            continue
        if (package / files.get("types", "")).is_file():
            yield f"{entry} has types"
        script = ["node", "--input-type=module", "--eval", _EXPORTS, package / files["default"]]
        yield from (f"{entry}: {name}" for name in json.loads(succeed(script, cwd=ROOT)))


_LIST = """const list = (objects) => Object.entries(objects).flatMap(([owner, object]) => {
  const names = [];
  const ends = [null, Object.prototype, Function.prototype, globalThis.HTMLElement.prototype];
  for (let at = object; !ends.includes(at); at = Object.getPrototypeOf(at))
    names.push(...Object.getOwnPropertyNames(at));
  return names.filter((name) => name !== "constructor").map((name) => `${owner}: ${name}`);
});"""

IN_THE_STUDIO = f"""{_LIST}
const ds = datasets.add("one", [{{ iso: "SVK", n: 1 }}]);
const join = await ds.join("countries", {{ on: "iso" }});
const scope = {{ describe, scratch, screenshot, check, tabwire, map, maplibregl, datasets, geo,
  basemap, annotations, legend, tooltips, timeline }};
return list({{ scope, tabwire, datasets, geo, basemap, annotations, legend, tooltips, timeline, ds,
  "datasets.csv": datasets.csv, "ds.data": ds.data, "ds.join()": join,
  "ds.stats(number)": ds.stats("n"), "ds.stats(text)": ds.stats("iso") }});"""

IN_AN_APP = f"""async () => {{ {_LIST}
  const takes = (name) => {{
    try {{
      connect({{ url: "/tabwire", keepConversation: false, [name]: undefined }}).close();
      return true;
    }} catch {{
      return false;
    }}
  }};
  const chat = document.querySelector("tabwire-chat");
  const members = list({{
    session,
    conversation: session.conversation,
    "<tabwire-chat>": chat,
    "tabwire.js": await import("/tabwire/tabwire.js"),
    "maplibre.js": await import("/tabwire/maplibre.js"),
  }});
  session.conversation.load([]);
  chat.requestUpdate();
  await chat.updateComplete;
  const slots = [...chat.shadowRoot.querySelectorAll("slot")].map((it) => `slot: ${{it.name}}`);
  const options = "expose url token approve timeout frame keepConversation webmcp".split(" ");
  return [
    ...members,
    ...slots,
    ...[...used].map((name) => `adapter: ${{name}}`),
    ...options.filter(takes).map((name) => `option of connect: ${{name}}`),
  ];
}}"""


def driving(url):
    """What a checks file can call."""
    objects = '{ page, locator: page.locator("p"), keyboard: page.keyboard, mouse: page.mouse }'
    code = f"{_LIST} return list({objects}).join()"
    return json.loads(succeed([*TABWIRE, "run", "--url", url, code]))["value"].split(",")
