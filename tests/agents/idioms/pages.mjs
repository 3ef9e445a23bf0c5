/** Events, tabs, contexts, storage and the clock. */

export default {
  async "on console"({ page }) {
    const said = [];
    page.on("console", (message) => said.push([message.type(), message.text()]));
    const [message] = await Promise.all([page.waitForEvent("console"), page.click("#noise")]);
    return [said, await message.args()[1].jsonValue(), message.location().url];
  },
  async "on pageerror"({ page, expect }) {
    const errors = [];
    page.on("pageerror", (error) => errors.push([error.name, error.message]));
    await page.click("#noise");
    await expect.poll(() => errors.length).toBe(1);
    return [errors, (await page.pageErrors()).at(-1).message];
  },
  async "a dialog's listener"({ page }) {
    let asked;
    page.once("dialog", async (dialog) => {
      asked = [dialog.type(), dialog.message()];
      await dialog.accept();
    });
    await page.click("#clear");
    const first = await page.innerText("[role=status]");
    await page.click("#clear");
    return [asked, first, await page.innerText("[role=status]")];
  },
  async "waiting for a dialog"({ page }) {
    const answering = page.waitForEvent("dialog").then((dialog) => dialog.accept());
    await Promise.all([answering, page.click("#clear")]);
    return page.innerText("[role=status]");
  },
  async "a download"({ page }) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.click("text=Prices"),
    ]);
    const chunks = [];
    for await (const chunk of await download.createReadStream()) chunks.push(chunk);
    return [download.suggestedFilename(), await download.failure(), `${Buffer.concat(chunks)}`];
  },
  async "a popup"({ page, context }) {
    const [popup] = await Promise.all([context.waitForEvent("page"), page.click("text=Help")]);
    await popup.waitForLoadState("domcontentloaded");
    const seen = [popup.url(), context.pages().length, (await popup.opener()) === page];
    await popup.close();
    return [...seen, popup.isClosed(), context.pages().length];
  },
  async "waitForURL, waitForNavigation and history"({ page }) {
    const [response] = await Promise.all([page.waitForNavigation(), page.click("text=About")]);
    await page.waitForURL((url) => url.search === "?about");
    await page.goBack();
    await page.waitForURL("**/shop.html");
    await page.goForward();
    return [response.status(), page.url()];
  },
  async cookies({ page, context, url }) {
    await context.addCookies([{ name: "theme", value: "dark", url }]);
    const [{ name, value }] = await context.cookies(url);
    const isSent = await page.evaluate(() => document.cookie.endsWith("dark"));
    await context.clearCookies({ name: "theme" });
    return [name, value, isSent, await context.cookies()];
  },
  async "a storage state, in a second context"({ page, context, browser, url }) {
    await page.evaluate(() => localStorage.setItem("basket", "full"));
    const storageState = await context.storageState();
    const other = await browser.newContext({ storageState });
    const tab = await other.newPage();
    await tab.goto(url);
    const kept = await tab.evaluate(() => localStorage.basket);
    await other.close();
    return [storageState.origins, kept, await page.localStorage.getItem("basket")];
  },
  async "a context for another device"({ browser, url }) {
    const context = await browser.newContext({
      viewport: { width: 360, height: 600 },
      locale: "de-DE",
      timezoneId: "Asia/Tokyo",
      hasTouch: true,
      geolocation: { latitude: 1, longitude: 2 },
      permissions: ["geolocation"],
    });
    const page = await context.newPage();
    await page.goto(url);
    await page.getByLabel("Gift").tap();
    const seen = await page.evaluate(async () => {
      const { coords } = await new Promise((got) => navigator.geolocation.getCurrentPosition(got));
      return [innerWidth, navigator.language, new Date(0).getHours(), coords.longitude];
    });
    await context.close();
    return seen;
  },
  async "addInitScript and exposeFunction"({ context, url }) {
    const page = await context.newPage();
    const calls = [];
    await page.addInitScript((n) => Object.assign(window, { early: n }), 4);
    await page.addInitScript({ content: "window.other = 5" });
    await page.exposeFunction("double", (n) => calls.push(n) && n * 2);
    await page.goto(url);
    const doubled = await page.evaluate(() => window.double(window.early + window.other));
    await page.close();
    return [doubled, calls];
  },
  async "the clock"({ browser, url }) {
    const page = await browser.newPage();
    await page.clock.install({ time: new Date("2024-02-02T08:00:00Z") });
    await page.goto(`${url}?clock`);
    await page.clock.pauseAt(new Date("2024-02-02T10:00:00Z"));
    await page.clock.fastForward("30:00");
    await page.clock.runFor(2000);
    const seen = [await page.evaluate(() => Date.now()), await page.innerText("time")];
    await page.clock.setFixedTime(86_400_000);
    seen.push(await page.evaluate(() => new Date().toISOString()));
    await page.close();
    return seen;
  },
};
