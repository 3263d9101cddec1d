import { defineConfig } from "vitest/config";
import root from "../vitest.config.ts";

export default defineConfig({
  resolve: root.resolve,
  cacheDir: "../node_modules/.vite",
  test: {
    include: ["*.test.ts", "../bench/*.e2e.ts"],
    reporters: "verbose",
    // The tests mostly wait for pods.
    maxWorkers: 3,
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
