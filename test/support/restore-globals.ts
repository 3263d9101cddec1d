// Test files share a process, so none may leave its fake clock or its environment to the next.
import { afterAll, vi } from "vitest";

// Nor may an operator that a test starts export to the collector of the shell.
for (const name of Object.keys(process.env)) if (name.startsWith("OTEL_")) delete process.env[name];

afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});
