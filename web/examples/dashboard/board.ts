import type { Board } from "./types.d.ts";

const PRICES = { Coffee: 4, Tea: 3, Cocoa: 3.5 };

/** Made-up figures. */
export const board: Board = {
  title: "Sales, first quarter",
  rows: ["Jan", "Feb", "Mar"].flatMap((month, m) =>
    ["North", "South", "West"].flatMap((region, r) =>
      Object.entries(PRICES).map(([product, price], p) => {
        const units = 40 + (((m + 2) * 37 + r * 53 + p * 29 * (m + r + 1)) % 90);
        return { month, region, product, units, price };
      }),
    ),
  ),
  chart: { type: "bar", groupBy: "product", value: "units", color: "#3b4fd8" },
};
