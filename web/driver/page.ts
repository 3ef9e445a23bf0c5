/** One tab of the driven app, as run code sees it. `describe` hides the members that start with _. */

import type { Line } from "./line.ts";
import { ACTIONS, defineAll, FINDERS, Locator } from "./locator.ts";
import { travelling } from "./source.ts";

export interface DialogInfo {
  type: string;
  message: string;
  defaultValue: string;
}

interface DialogAnswer {
  accept: boolean;
  text?: string;
}

type Listener = (dialog: object) => unknown;

const OWN = (
  "goto reload goBack goForward title content snapshot ariaSnapshot screenshot scroll emulate " +
  "emulateMedia setViewportSize setDefaultTimeout console requests dialogs audit startVideo " +
  "stopVideo waitForURL waitForLoadState waitForTimeout waitForResponse bringToFront close"
).split(" ");

const pages = new Map<number, Page>();

export class Page {
  readonly keyboard: object;
  readonly mouse: object;
  private readonly _root: Locator;
  private _listeners: { listener: Listener; once: boolean }[] = [];

  private constructor(
    private readonly _line: Line,
    private readonly _tab: number,
  ) {
    this._root = new Locator(_line, { tab: _tab, chain: [] });
    this.keyboard = this._device("keyboard", ["press", "type", "insertText", "down", "up"]);
    this.mouse = this._device("mouse", ["click", "dblclick", "move", "down", "up", "wheel"]);
  }

  static at(line: Line, tab: number): Page {
    const page = pages.get(tab) ?? new Page(line, tab);
    pages.set(tab, page);
    return page;
  }

  static {
    defineAll(Page, FINDERS, (self, name, args) => self._root._then(name, args));
    defineAll(Page, OWN, (self, name, args) => self._root._call(name, args));
    defineAll(Page, ACTIONS, (self, name, [selector, ...args]) =>
      self._find(selector)._call(name, args),
    );
    defineAll(Page, ["newTab", "newContext", "waitForEvent"], (self, name, args) =>
      self._root._call(name, args).then((tab) => Page.at(self._line, Number(tab))),
    );
  }

  declare screenshot: () => Promise<unknown>;

  url(): string | undefined {
    return this._line.tabs[this._tab];
  }

  tabs(): Page[] {
    return Object.keys(this._line.tabs).map((tab) => Page.at(this._line, Number(tab)));
  }

  evaluate(fn: unknown, arg?: unknown): Promise<unknown> {
    return this._root._call("evaluate", [travelling(fn), arg]);
  }

  waitForFunction(fn: unknown, arg?: unknown, options?: object): Promise<unknown> {
    return this._root._call("waitForFunction", [travelling(fn), arg, options]);
  }

  waitForSelector(selector: unknown, options?: object): Promise<unknown> {
    return this._find(selector)._then("first", [])._call("waitFor", [options]);
  }

  dragAndDrop(from: unknown, to: unknown, options?: object): Promise<unknown> {
    return this._find(from)._call("dragTo", [this._find(to), options]);
  }

  async trace(action: () => unknown = () => this._root._call("reload", [])): Promise<unknown> {
    await this._root._call("startTrace", []);
    try {
      await action();
    } catch (error) {
      await this._root._call("stopTrace", []);
      throw error;
    }
    return this._root._call("stopTrace", []);
  }

  on(event: string, listener: Listener): void {
    this._listen(event, listener, false);
  }

  once(event: string, listener: Listener): void {
    this._listen(event, listener, true);
  }

  toJSON(): string {
    return `[tab ${this._tab}: ${this.url() ?? "closed"}]`;
  }

  /** Passes on what a check gave. A locator or a promise is true whatever the page shows. */
  _sound(result: unknown): unknown {
    const method = this._line.unawaited();
    if (method) {
      throw new SyntaxError(
        `The check uses ${method}() without await, so it tests a promise. ` +
          `Write it like async () => (await ….${method}()) === ….`,
      );
    }
    if (result instanceof Locator) {
      throw new SyntaxError("The check gives a locator, which is always true. Add .isVisible().");
    }
    return result;
  }

  /** The newest listener decides. */
  async _answer({ type, message, defaultValue }: DialogInfo): Promise<DialogAnswer | undefined> {
    const newest = this._listeners.at(-1);
    if (newest?.once) this._listeners.pop();
    let answer: DialogAnswer | undefined;
    await newest?.listener({
      type: () => type,
      message: () => message,
      defaultValue: () => defaultValue,
      accept: async (text?: string) => {
        answer = { accept: true, text };
      },
      dismiss: async () => {
        answer = { accept: false };
      },
    });
    return answer;
  }

  private _listen(event: string, listener: Listener, once: boolean): void {
    if (event !== "dialog") {
      throw new TypeError(
        'Only "dialog" takes a listener. The rest is recorded all along: read ' +
          "await page.console(), await page.requests() or page.tabs().",
      );
    }
    this._listeners.push({ listener, once });
  }

  private _find(selector: unknown): Locator {
    return selector instanceof Locator ? selector : this._root._then("locator", [selector]);
  }

  private _device(device: string, methods: string[]): object {
    const subject = this._root._then(device, []);
    return Object.fromEntries(
      methods.map((name) => [name, (...args: unknown[]) => subject._call(name, args)]),
    );
  }
}
