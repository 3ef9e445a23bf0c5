/** Requests, responses and routes. */

export default {
  async "the response of goto"({ page }) {
    const response = await page.goto("/shop.html?again", { waitUntil: "domcontentloaded" });
    const type = response.headers()["content-type"];
    const request = response.request();
    return [response.status(), response.ok(), type, response.url(), request.isNavigationRequest()];
  },
  async "a redirect"({ page }) {
    const response = await page.goto("/moved");
    return [response.request().redirectedFrom().url(), page.url()];
  },
  async "waitForResponse with a glob"({ page }) {
    const [response] = await Promise.all([
      page.waitForResponse("**/fruit.{json,xml}?*"),
      page.click("#load"),
    ]);
    return [
      await response.json(),
      (await response.body()).toString(),
      await response.headerValue("content-type"),
      (await response.allHeaders())["content-length"],
      await response.finished(),
    ];
  },
  async "waitForResponse with a predicate that closes over a variable"({ page }) {
    const wanted = "POST";
    const answering = page.waitForResponse(
      async (it) => it.request().method() === wanted && it.status() === 200 && (await it.text()),
    );
    await page.click("#load");
    await page.click("#order");
    return (await answering).url();
  },
  async waitForRequest({ page }) {
    const asking = page.waitForRequest(/order/);
    await page.click("#order");
    const request = await asking;
    const type = request.headers()["content-type"];
    return [request.postData(), request.postDataJSON(), request.resourceType(), type];
  },
  async "on request and response"({ page }) {
    const seen = [];
    page.on("request", (request) => seen.push(`> ${request.method()} ${request.url()}`));
    page.on("response", (response) => seen.push(`< ${response.status()}`));
    await page.click("#load");
    await page.getByText("Loaded").waitFor();
    return seen;
  },
  async "once and off"({ page }) {
    const counts = { once: 0, off: 0 };
    const listener = () => counts.off++;
    page.once("request", () => counts.once++).on("request", listener);
    await Promise.all([page.waitForResponse(/fruit/), page.click("#load")]);
    page.off("request", listener);
    await Promise.all([page.waitForResponse(/order/), page.click("#order")]);
    return counts;
  },
  async "route.fulfill with json"({ page }) {
    await page.route("**/fruit.json*", (route) => route.fulfill({ json: { fruit: ["Mock"] } }));
    await page.click("#load");
    await page.getByText("Loaded").waitFor();
    return page.locator("li").last().innerText();
  },
  async "route.fulfill with a status, a predicate and times"({ page }) {
    const refuse = (route) => route.fulfill({ status: 503, contentType: "text/plain", body: "No" });
    await page.route((url) => url.pathname === "/order.json", refuse);
    await page.route("/order.json", (route) => route.fulfill({ status: 429 }), { times: 1 });
    const statuses = [];
    for (const _ of [1, 2]) {
      const [response] = await Promise.all([page.waitForResponse(/order/), page.click("#order")]);
      statuses.push(response.status());
    }
    return statuses;
  },
  async "route.abort, and requestfailed"({ page }) {
    await page.route(/fruit/, (route) => route.abort("connectionrefused"));
    const failing = page.waitForEvent("requestfailed");
    await page.click("#load");
    return [(await failing).failure(), await page.getByText("Failed").innerText()];
  },
  async "route.continue and fallback"({ page, context }) {
    const order = [];
    await context.route("**/order.json", (route, request) => {
      order.push(request.headers()["x-step"]);
      return route.continue({ url: new URL("/gone", request.url()).href });
    });
    await page.route("**/order.json", (route) => {
      order.push("page");
      return route.fallback({ headers: { ...route.request().headers(), "x-step": "context" } });
    });
    await page.click("#order");
    return [order, await page.getByText("Ordered").innerText(), order.length];
  },
  async "route.fetch, to change a real answer"({ page }) {
    await page.route("**/fruit.json*", async (route) => {
      const response = await route.fetch();
      const json = await response.json();
      json.fruit.push("Added");
      await route.fulfill({ response, json });
    });
    await page.click("#load");
    await page.getByText("Loaded").waitFor();
    return page.locator("li").allInnerTexts();
  },
  async unroute({ page }) {
    const refuse = (route) => route.abort();
    await page.route("**/fruit.json*", refuse);
    await page.unroute("**/fruit.json*", refuse);
    await page.click("#load");
    return page.getByText(/Loaded|Failed/).innerText();
  },
  async "page.request"({ page, expect, verdicts }) {
    const got = await page.request.get("/fruit.json", { params: { page: 2 } });
    const missing = await page.request.post("/gone", { data: { crates: 1 } });
    const moved = await page.request.fetch("/moved", { maxRedirects: 0 });
    return [
      [got.status(), got.url(), await got.json(), missing.ok(), moved.status()],
      (await page.request.get("/moved")).url(),
      await verdicts(
        () => expect(got).toBeOK(),
        () => expect(missing).toBeOK(),
        () => page.request.get("/gone", { failOnStatusCode: true }),
      ),
    ];
  },
  async "page.request shares the cookies"({ context, request }) {
    await request.get("/login.txt");
    return (await context.cookies()).map(({ name, httpOnly }) => [name, httpOnly]).sort();
  },
  async setExtraHTTPHeaders({ page }) {
    await page.setExtraHTTPHeaders({ "x-stall": "9" });
    const [request] = await Promise.all([page.waitForRequest(/fruit/), page.click("#load")]);
    const sent = await request.headerValue("x-stall");
    await page.setExtraHTTPHeaders({});
    return sent;
  },
  async setOffline({ page, context }) {
    await context.setOffline(true);
    await page.click("#load");
    const shown = await page.getByText(/Loaded|Failed/).innerText();
    await context.setOffline(false);
    return shown;
  },
  async "page.requests"({ page }) {
    await Promise.all([page.waitForResponse(/order/), page.click("#order")]);
    const request = (await page.requests()).findLast((it) => it.url().includes("order"));
    return [request.method(), (await request.response()).status()];
  },
  async routeWebSocket({ browser, url }) {
    const page = await browser.newPage();
    await page.routeWebSocket("**/talk", (socket) => {
      socket.onMessage((message) => socket.send(`${message} back`));
    });
    await page.goto(url);
    await page.click("#talk");
    const shown = await page.getByText("back").innerText();
    await page.close();
    return shown;
  },
};
