/** `expect`. Each snippet also tries what must be false, so that agreeing means something. */

export default {
  async "states of an element"({ page, expect, verdicts }) {
    const [gift, pay, soon] = [page.getByLabel("Gift"), page.getByText("Pay"), { timeout: 50 }];
    await gift.check();
    return verdicts(
      () => expect(gift).toBeChecked(),
      () => expect(gift).toBeChecked({ checked: false, ...soon }),
      () => expect(gift).toBeFocused(),
      () => expect(pay).toBeDisabled(),
      () => expect(pay).toBeEnabled(soon),
      () => expect(page.getByLabel("Fruit")).toBeEditable(),
      () => expect(page.getByRole("status")).toBeEmpty(),
    );
  },
  async visibility({ page, expect, verdicts }) {
    const [soldOut, soon] = [page.getByText("Sold out"), { timeout: 50 }];
    return verdicts(
      () => expect(soldOut).toBeHidden(),
      () => expect(soldOut).toBeAttached(),
      () => expect(soldOut).toBeVisible(soon),
      () => expect(soldOut).not.toBeVisible(),
      () => expect(page.locator("#none")).not.toBeAttached(),
      () => expect(page.locator("#far")).toBeInViewport(soon),
      () => expect(page.locator("h1")).toBeInViewport({ ratio: 0.5 }),
    );
  },
  async text({ page, expect, verdicts }) {
    const [items, soon] = [page.locator("li"), { timeout: 50 }];
    return verdicts(
      () => expect(items).toHaveText(["Apple", /Pear/, "Quince"]),
      () => expect(items).toHaveText(["Apple"], soon),
      () => expect(items).toContainText(["App", "Quin"]),
      () => expect(items.first()).toHaveText("apple", { ignoreCase: true }),
      () => expect(items.first()).not.toContainText("pp", soon),
      () => expect(items).toHaveCount(3),
      () => expect(items).toHaveCount(0, soon),
    );
  },
  async "attributes, classes and styles"({ page, expect, verdicts }) {
    const [heading, soon] = [page.locator("h1"), { timeout: 50 }];
    return verdicts(
      () => expect(heading).toHaveAttribute("title", /shop/),
      () => expect(page.getByLabel("Fruit")).toHaveAttribute("required"),
      () => expect(heading).toHaveAttribute("lang", soon),
      () => expect(heading).not.toHaveAttribute("lang"),
      () => expect(heading).toHaveClass("title", soon),
      () => expect(heading).toContainClass("large"),
      () => expect(heading).toHaveId("top"),
      () => expect(heading).toHaveJSProperty("hidden", false),
      () => expect(page.locator(".sale")).toHaveCSS("color", "rgb(200, 0, 0)"),
    );
  },
  async values({ page, expect, verdicts }) {
    await page.getByLabel("Extras").selectOption(["bag", "box"]);
    return verdicts(
      () => expect(page.getByLabel("Fruit")).toHaveValue(""),
      () => expect(page.getByLabel("Size")).toHaveValue("l", { timeout: 50 }),
      () => expect(page.getByLabel("Extras")).toHaveValues(["bag", /x$/]),
    );
  },
  async accessibility({ page, expect, verdicts }) {
    const field = page.getByPlaceholder("Plum");
    return verdicts(
      () => expect(field).toHaveRole("textbox"),
      () => expect(field).toHaveAccessibleName("Fruit"),
      () => expect(field).toHaveAccessibleDescription(/at a time/),
      () => expect(field).toHaveRole("button", { timeout: 50 }),
    );
  },
  async "a page's title and address"({ page, expect, verdicts }) {
    await page.getByText("About").click();
    return verdicts(
      () => expect(page).toHaveTitle(/Fruit/),
      () => expect(page).toHaveURL("/shop.html?about"),
      () => expect(page).toHaveURL((url) => url.searchParams.has("about")),
      () => expect(page).not.toHaveURL(/about/, { timeout: 50 }),
    );
  },
  async "an assertion waits"({ page, expect }) {
    await page.click("#slow");
    await expect(page.getByRole("status")).toHaveText("Ready");
    return page.innerText("[role=status]");
  },
  async "a failure tells its message, and what was seen"({ page, expect }) {
    const { message } = await expect(page.locator("h1"), "the name")
      .toHaveText("Bakery", { timeout: 50 })
      .catch((error) => error);
    return [message.includes("the name"), message.includes("Fruit shop")];
  },
  async equality({ expect, verdicts }) {
    return verdicts(
      () => expect(2).toBe(2),
      () => expect({}).toBe({}),
      () => expect({ a: [1], b: undefined }).toEqual({ a: [1] }),
      () => expect({ a: [1], b: undefined }).toStrictEqual({ a: [1] }),
      () => expect({ a: { b: 1, c: 2 } }).toMatchObject({ a: { b: 1 } }),
      () => expect({ a: [{ b: 1 }] }).toHaveProperty("a[0].b", 1),
      () => expect(new Set([1])).not.toEqual(new Set([2])),
    );
  },
  async "numbers, text and lists"({ expect, verdicts }) {
    return verdicts(
      () => expect(0.1 + 0.2).toBeCloseTo(0.3),
      () => expect(1).toBeGreaterThan(1),
      () => expect(1).toBeLessThanOrEqual(1),
      () => expect("Pear").toMatch(/^P/),
      () => expect("Pear").toContain("x"),
      () => expect([{ a: 1 }]).toContainEqual({ a: 1 }),
      () => expect([1]).toHaveLength(2),
      () => expect(null).toBeDefined(),
      () => expect("").toBeFalsy(),
      () => expect([]).toBeInstanceOf(Array),
    );
  },
  async "asymmetric matchers"({ expect, verdicts }) {
    const order = { id: 7, name: "Two crates", tags: ["a", "b"] };
    const like = { id: expect.any(Number), tags: expect.arrayContaining(["b"]) };
    return verdicts(
      () => expect(order).toEqual(expect.objectContaining(like)),
      () => expect(order.name).toEqual(expect.stringMatching(/^One/)),
      () => expect(order.name).toEqual(expect.not.stringContaining("One")),
    );
  },
  async "throws, resolves and rejects"({ page, expect, verdicts }) {
    return verdicts(
      () => expect(() => JSON.parse("{")).toThrow(SyntaxError),
      () => expect(() => 1).toThrow(),
      () => expect(page.title()).resolves.toBe("Fruit shop"),
      () => expect(page.title()).rejects.toThrow(),
      () => expect(page.click("#none", { timeout: 50 })).rejects.toThrow(/Timeout/),
    );
  },
  async poll({ page, expect, verdicts }) {
    const read = () => page.innerText("[role=status]");
    await page.click("#slow");
    return verdicts(
      () => expect.poll(read, { intervals: [50] }).toBe("Ready"),
      () => expect.poll(read, { timeout: 200 }).not.toBe("Ready"),
    );
  },
  async toPass({ page, expect, verdicts }) {
    await page.click("#slow");
    const isReady = async () => expect(await page.innerText("[role=status]")).toBe("Ready");
    return verdicts(
      () => expect(isReady).toPass(),
      () => expect(() => expect(1).toBe(2)).toPass({ timeout: 200 }),
    );
  },
  async "configure and extend"({ page, expect, verdicts }) {
    const hasty = expect.configure({ timeout: 50 });
    const own = expect.extend({ toBeEven: (n) => ({ pass: n % 2 === 0, message: () => "odd" }) });
    return verdicts(
      () => hasty(page.locator("#none")).toBeVisible(),
      () => own(2).toBeEven(),
      () => own(3).toBeEven(),
    );
  },
};
