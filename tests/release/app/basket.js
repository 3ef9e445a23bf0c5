import { adapt } from "/tabwire/tabwire.js";

const basket = { fruit: ["plum"] };

const adapter = {
  docs: "A basket of fruit.",
  context: () => `${basket.fruit.length} in the basket`,
  snapshot: () => [...basket.fruit],
  restore: (fruit) => Object.assign(basket, { fruit: [...fruit] }),
  screenshot: () => Object.assign(document.createElement("canvas"), { width: 3 }).toDataURL(),
  changes: (before, after) => [`from ${before} to ${after}`],
};

export const expose = { basket: adapt(basket, adapter) };
