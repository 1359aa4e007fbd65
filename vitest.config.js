import { defineConfig } from "vitest/config";

const project = (name, include, options) => ({ test: { name, include: [include], testTimeout: 60_000, ...options } });

export default defineConfig({
  test: {
    projects: [
      project("unit", "test/**/*.test.ts", { exclude: ["test/browser/**", "test/install/**", "test/spark/**"] }),
      project("browser", "test/browser/**/*.test.ts", { hookTimeout: 120_000, fileParallelism: false }),
      project("install", "test/install/**/*.test.ts", { hookTimeout: 300_000 }),
      project("spark", "test/spark/**/*.test.ts", { testTimeout: 600_000, fileParallelism: false }),
    ],
  },
});
