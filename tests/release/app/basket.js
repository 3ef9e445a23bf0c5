import { adapt } from "/library/tabwire.js";

const basket = { fruit: ["plum"] };

/** The members of the adapter that the library has used, and those of what it gave to `watch`. */
export const used = new Set();

const adapter = {
  docs: "A basket of fruit.",
  context: () => `${basket.fruit.length} in the basket`,
  snapshot: () => [...basket.fruit],
  restore: (fruit) => Object.assign(basket, { fruit: [...fruit] }),
  settle() {},
  watch(run) {
    for (const name of ["fail", "problem", "effect"]) if (run[name]) used.add(`run.${name}`);
  },
  screenshot: () => Object.assign(document.createElement("canvas"), { width: 3 }).toDataURL(),
  changes: (before, after) => [`from ${before} to ${after}`],
};

const noting = {
  get(target, name) {
    if (Object.hasOwn(target, name)) used.add(name);
    return target[name];
  },
};

export const expose = { basket: adapt(basket, new Proxy(adapter, noting)) };
