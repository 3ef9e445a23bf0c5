/** A locator is only a list of steps here. The server follows them with Playwright. */

import type { Line, Subject } from "./line.ts";
import { travelling } from "./source.ts";

const words = (text: string): string[] => text.split(" ");

export const FINDERS = words(
  "locator frameLocator getByRole getByText getByLabel getByPlaceholder getByAltText getByTitle " +
    "getByTestId getByRef",
);
const NARROWERS = words("filter first last nth and or contentFrame");

/** `page` has these too, with a selector as the first argument. */
export const ACTIONS = words(
  "click dblclick hover fill clear press pressSequentially type check uncheck setChecked " +
    "selectOption focus blur setInputFiles textContent innerText innerHTML inputValue " +
    "getAttribute isVisible isHidden isEnabled isDisabled isChecked isEditable",
);
const OTHERS = words(
  "count allTextContents allInnerTexts boundingBox styles cssRules snapshot ariaSnapshot " +
    "screenshot scroll scrollIntoViewIfNeeded dragTo waitFor",
);

/** Gives a class one method for each name. */
export function defineAll<Self>(
  owner: { prototype: Self },
  names: string[],
  method: (self: Self, name: string, args: unknown[]) => unknown,
): void {
  for (const name of names) {
    Object.defineProperty(owner.prototype, name, {
      value(this: Self, ...args: unknown[]) {
        return method(this, name, args);
      },
    });
  }
}

export class Locator {
  constructor(
    private readonly _line: Line,
    private readonly _subject: Subject,
  ) {}

  static {
    defineAll(Locator, [...FINDERS, ...NARROWERS], (self, name, args) => self._then(name, args));
    defineAll(Locator, [...ACTIONS, ...OTHERS], (self, name, args) => self._call(name, args));
    defineAll(Locator, ["evaluate", "evaluateAll"], (self, name, [script, argument]) =>
      self._call(name, [travelling(script), argument]),
    );
  }

  async all(): Promise<Locator[]> {
    const length = Number(await this._call("count", []));
    return Array.from({ length }, (_, index) => this._then("nth", [index]));
  }

  toJSON(): unknown {
    return { $chain: this._subject.chain };
  }

  _then(step: string, args: unknown[]): Locator {
    const { tab, chain } = this._subject;
    return new Locator(this._line, { tab, chain: [...chain, [step, ...args]] });
  }

  _call(method: string, args: unknown[]): Promise<unknown> {
    return this._line.call(this._subject, method, args);
  }
}
