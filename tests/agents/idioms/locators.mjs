/** Finding, reading and input. Each snippet starts on shop.html, and gives plain JSON. */

export default {
  async "the getBy family"({ page }) {
    const found = [
      page.getByRole("heading", { level: 1, name: /fruit/i }),
      page.getByText("Apple", { exact: true }),
      page.getByLabel("Gift"),
      page.getByPlaceholder("Plum"),
      page.getByAltText("Logo"),
      page.getByTitle("The shop"),
      page.getByTestId("heading"),
      page.getByRole("button", { disabled: true }),
    ];
    return Promise.all(found.map((locator) => locator.count()));
  },
  async "filter with has, hasNot and visible"({ page }) {
    const [items, has] = [page.getByRole("listitem"), page.getByRole("button")];
    return [
      await items.filter({ has }).innerText(),
      await items
        .filter({ hasNot: has })
        .filter({ hasNotText: /(?<start>^A)/ })
        .allTextContents(),
      await page.locator("p").filter({ visible: false }).count(),
      await page.locator("li", { hasText: "Quince" }).count(),
    ];
  },
  async "or and and"({ page }) {
    const either = page.getByText("Apple").or(page.getByText("Quince"));
    return [await either.count(), await page.locator("li").and(page.locator(".sale")).innerText()];
  },
  async "first, last, nth and all"({ page }) {
    const items = page.locator("li");
    const texts = [await items.first().innerText(), await items.nth(-1).innerText()];
    for (const item of await items.all()) texts.push((await item.innerText()).length);
    return [...texts, await items.last().isVisible()];
  },
  async "text, xpath and chained selectors"({ page }) {
    const selectors = ["text=Apple", "//li", "ul >> nth=0", "li:has-text('Pear')", "p:visible"];
    return Promise.all(selectors.map((selector) => page.locator(selector).count()));
  },
  async "methods of page that take a selector"({ page }) {
    await page.fill("[name=fruit]", "Fig");
    await page.click("button");
    await page.check("[type=checkbox]");
    return [await page.textContent("li"), await page.innerText("li:last-child")];
  },
  async "a strict locator refuses several matches"({ page }) {
    const error = await page
      .locator("li")
      .click()
      .catch((error) => error);
    return /strict mode violation/.test(error.message);
  },
  async "a timeout says what it waited for"({ page }) {
    const error = await page.click("#none", { timeout: 100 }).catch((error) => error);
    return [/Timeout 100ms exceeded/.test(error.message), error.message.includes("#none")];
  },
  async "$eval and $$eval"({ page }) {
    return [
      await page.$eval("li", (item, end) => item.textContent + end, "!"),
      await page.$$eval("option", (options) => options.map((option) => option.value)),
    ];
  },
  async "$, $$ and element handles"({ page }) {
    const [list, items] = [await page.$("ul"), await page.$$("li")];
    await (await list.$("button")).click();
    return [
      await page.$("#none"),
      await items[0].textContent(),
      await list.$$eval("li", (left) => left.length),
      await page.evaluate(([it, name]) => it[name], [list, "tagName"]),
      await items[2].evaluate((item) => item.previousSibling.textContent),
    ];
  },
  async "waitForSelector gives a handle"({ page }) {
    await page.click("#slow");
    const status = await page.waitForSelector("text=Ready");
    return [
      await status.getAttribute("role"),
      await page.waitForSelector("b", { state: "hidden" }),
    ];
  },
  async "evaluateHandle and properties"({ page }) {
    const handle = await page.evaluateHandle(() => ({ crates: 2 }));
    const seen = [
      await (await handle.getProperty("crates")).jsonValue(),
      await page.evaluate((it) => it.crates + 1, handle),
      handle.asElement(),
    ];
    await handle.dispose();
    return seen;
  },
  async "evaluate with text, and with values that JSON lacks"({ page }) {
    const given = { when: new Date(5), like: /a/i, none: null, nan: Number.NaN, $bytes: "text" };
    return [
      await page.evaluate("const n = 2; n * 3"),
      (await page.evaluate(() => {})) === undefined,
      await page.evaluate((it) => [+it.when, it.like.test("A"), it.none, `${it.nan}`], given),
      await page.evaluate((it) => ({ $chain: it.$bytes }), given),
    ];
  },
  async "evaluate and evaluateAll of a locator"({ page }) {
    const color = await page.locator(".sale").evaluate((it) => getComputedStyle(it).color);
    return [color, await page.locator("li").evaluateAll((all, n) => all.length * n, 2)];
  },
  async waitForFunction({ page }) {
    await page.click("#slow");
    const read = (role) => document.querySelector(`[role=${role}]`).textContent;
    return (await page.waitForFunction(read, "status", { polling: 50 })).jsonValue();
  },
  async "selectOption in each of its forms"({ page }) {
    const [size, extras] = [page.getByLabel("Size"), page.getByLabel("Extras")];
    return [
      await size.selectOption("l"),
      await size.selectOption({ label: "Small" }, { timeout: 1000 }),
      await size.selectOption({ index: 1 }),
      await extras.selectOption(["bag", "Tag"]),
      await extras.selectOption([{ label: "Box" }, { label: "Bag" }]),
      await extras.selectOption([]),
    ];
  },
  async "the keyboard"({ page }) {
    const field = page.getByLabel("Fruit");
    await field.pressSequentially("Kiwi", { delay: 1 });
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.type("Lime");
    await page.keyboard.insertText("s");
    await field.press("Backspace");
    const typed = await field.inputValue();
    await field.clear();
    return [typed, await field.inputValue()];
  },
  async "clicks with options, and the mouse"({ page }) {
    const [heading, status] = [page.locator("h1"), page.getByRole("status")];
    await heading.click({ button: "right", position: { x: 5, y: 5 } });
    const seen = [await status.innerText()];
    await heading.dblclick({ modifiers: ["Shift"] });
    seen.push(await status.innerText());
    const { x, y } = await heading.boundingBox();
    await page.mouse.move(x, y, { steps: 2 });
    await page.mouse.dblclick(x + 5, y + 5);
    return [...seen, await status.innerText()];
  },
  async "dragAndDrop and dispatchEvent"({ page }) {
    await page.dragAndDrop("text=Crate", "#van");
    const dropped = await page.innerText("[role=status]");
    await page.locator("h1").dispatchEvent("dblclick", { shiftKey: true });
    return [dropped, await page.innerText("[role=status]")];
  },
  async "setInputFiles with a Buffer"({ page }) {
    const file = { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("Ripe") };
    await page.getByLabel("Photo").setInputFiles([file]);
    return page.getByText("a.txt").innerText();
  },
  async "a file chooser"({ page }) {
    const opening = page.waitForEvent("filechooser");
    await page.getByLabel("Photo").click();
    const chooser = await opening;
    await chooser.setFiles({ name: "b.txt", mimeType: "text/plain", buffer: Buffer.from("Soft") });
    return [chooser.isMultiple(), await page.getByText("b.txt").innerText()];
  },
  async frames({ page }) {
    const frame = page.frame("notes");
    await frame.click("text=Sign up");
    const inner = page.locator("iframe").contentFrame();
    return [
      page.frames().length,
      frame.parentFrame() === page.mainFrame(),
      page.frame({ url: /faults/ }).name(),
      await frame.evaluate(() => document.title),
      await inner.getByRole("alert").isVisible(),
      await inner.owner().getAttribute("title"),
      frame.locator("h1").page() === page,
    ];
  },
  async "the viewport and media"({ page }) {
    const before = page.viewportSize();
    await page.setViewportSize({ width: 400, height: 500 });
    await page.emulateMedia({ media: "print", colorScheme: "dark" });
    const isPrint = () => page.evaluate(() => matchMedia("print").matches);
    const seen = [page.viewportSize(), await isPrint()];
    await page.emulateMedia({ media: null, colorScheme: null });
    await page.setViewportSize(before);
    return [...seen, await isPrint()];
  },
  async "a screenshot is a Buffer"({ page }) {
    const clip = { x: 0, y: 0, width: 30, height: 20 };
    const png = await page.screenshot({ clip, mask: [page.locator("h1")] });
    const jpeg = await page.locator("h1").screenshot({ type: "jpeg", quality: 50 });
    return [png.readUInt32BE(16), png.toString("base64", 0, 6), jpeg[0]];
  },
  async "an aria snapshot"({ page }) {
    return page.locator("ul").ariaSnapshot();
  },
  async "setContent, addStyleTag and addScriptTag"({ page }) {
    await page.setContent("<b>Bare</b>");
    await page.addStyleTag({ content: "b { display: none }" });
    await page.addScriptTag({ content: "window.added = 1" });
    return [await page.isVisible("b"), await page.evaluate("added")];
  },
  async addLocatorHandler({ page }) {
    const sale = page.locator(".sale");
    await page.addLocatorHandler(sale, (found) => found.getByRole("button").click());
    await page.getByLabel("Gift").check();
    await page.removeLocatorHandler(sale);
    return page.locator("li").count();
  },
};
