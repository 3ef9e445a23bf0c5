import { defineConfig } from "vitest/config";
import { SOURCE } from "./web/build/bundle.mjs";

export default defineConfig({
  ssr: { resolve: { conditions: [SOURCE, "module", "node"] } },
  test: { include: ["tests/web/**/*.test.ts"], testTimeout: 60_000, maxWorkers: "100%" },
});
