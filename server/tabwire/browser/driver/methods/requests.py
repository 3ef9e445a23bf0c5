"""Requests that Playwright makes itself, past the browser and so past its list of allowed hosts."""

from typing import Any
from urllib.parse import urljoin, urlsplit

from playwright.async_api import APIResponse, BrowserContext, Request

from tabwire.browser.allowed_hosts import admits

from ..calls.errors import PageError
from ..calls.page_call import Json
from ..session.app import App
from .action import Action

_MOST_REDIRECTS = 20
_BODY = ("data", "form", "multipart")


async def fetch(action: Action) -> APIResponse:
    options = action.bound(action.subject.fetch)
    if action.call.method != "fetch":
        options["method"] = action.call.method.upper()
    target = options.pop("url_or_request")
    if isinstance(target, Request):
        options, target = {**_like(target), **options}, target.url
    context = next(c for c in action.app.contexts() if c.request is action.subject)
    return await _send(action.app, context, target, options)


async def fetch_route(action: Action) -> APIResponse:
    request, options = action.subject.request, action.options()
    if "post_data" in options:
        options["data"] = options.pop("post_data")
    url = options.pop("url", None) or request.url
    context = action.app.tabs[0].context if request.service_worker else request.frame.page.context
    return await _send(action.app, context, url, {**_like(request), **options})


async def connect_to_server(action: Action) -> None:
    action.app.socket_servers[action.subject] = action.subject.connect_to_server()


def _like(request: Request) -> Json:
    return {"method": request.method, "headers": request.headers, "data": request.post_data_buffer}


async def _send(app: App, context: BrowserContext, target: str, options: Json) -> APIResponse:
    url = app.resolve(app.tabs[0], target)
    app.redactor.headers(options.get("headers") or {})
    app.redactor.scan([url, *(options.get(part) for part in ("params", *_BODY))], entered=True)
    if app.setup.only_hosts:
        response = await _fetch_from_allowed_hosts(app, context, url, options)
    else:
        response = await context.request.fetch(url, **options)
    app.redactor.headers(response.headers)
    await app.log.read_body(response)
    return response


async def _fetch_from_allowed_hosts(
    app: App, context: BrowserContext, url: str, options: Json
) -> APIResponse:
    """Playwright reads a proxy's exceptions more loosely than the browser, and knows no ports in
    them. So these requests take no proxy, and each address that they are led to is judged here."""
    client = await app.direct_client(context)
    most = options.pop("max_redirects", _MOST_REDIRECTS)
    must_be_ok = options.pop("fail_on_status_code", False)
    for _ in range(most + 1):
        if "\\" in url or not admits(app.setup.only_hosts, url):
            raise PageError(f"{url} was blocked by --only-host.")
        before: list[Any] = await context.cookies(url)
        await client.clear_cookies()
        await client.add_cookies(before)
        response = await client.fetch(url, **options, max_redirects=0)
        after: list[Any] = await client.cookies()
        for cookie in before:
            if not any(_place(cookie) == _place(other) for other in after):
                await context.clear_cookies(**_place(cookie))
        await context.add_cookies([cookie for cookie in after if cookie not in before])
        goal = response.headers.get("location")
        if not most or not goal or response.status not in (301, 302, 303, 307, 308):
            if must_be_ok and response.status >= 400:
                raise PageError(f"{url} answered {response.status} {response.status_text}.")
            return response
        url, options = _redirected(url, goal, response.status, options)
    raise PageError(f"{url} is the end of too many redirects.")


def _place(cookie: Json) -> Json:
    return {name: cookie[name] for name in ("name", "domain", "path")}


def _redirected(url: str, goal: str, status: int, options: Json) -> tuple[str, Json]:
    goal = urljoin(url, goal)
    dropped = {"params"}
    private = [] if urlsplit(goal)[:2] == urlsplit(url)[:2] else ["authorization", "cookie"]
    method = options.get("method")
    if (status == 303 and method != "HEAD") or (status in (301, 302) and method == "POST"):
        dropped |= {"method", *_BODY}
        private += ["content-length", "content-type"]
    headers = {k: v for k, v in (options.get("headers") or {}).items() if k.lower() not in private}
    return goal, {**{k: v for k, v in options.items() if k not in dropped}, "headers": headers}
