import { trace } from "@opentelemetry/api";
import { defineController, defineOperator, defineResource, defineWebhook, TerminalError, z } from "trimtab";
import { ConfigMap, Secret } from "trimtab/kinds";

// Taken while the module loads, as libraries do.
const tracer = trace.getTracer("lamps");

export const Lamp = defineResource({
  group: "traces.example.com",
  version: "v1",
  kind: "Lamp",
  spec: z.object({ colour: z.string() }),
});

const lamps = defineController(Lamp, {
  owns: [ConfigMap],
  reads: [Secret],
  cleanup() {},
  async reconcile({ spec: { colour } }, ctx) {
    if (colour === "black") throw new TerminalError("NoLight", "A lamp cannot be black.");
    const secret = await ctx.get(Secret, "switch");
    await tracer.startActiveSpan("switch on", async (span) => {
      try {
        ctx.log.info("Switching on");
        await ctx.apply(ConfigMap, { data: { colour } });
        if (colour !== "secret") return;
        const password = atob(secret?.data?.password ?? "");
        const error = new Error(`The switch refused ${password}.`);
        span.setAttribute("url.full", `https://switch.test/on?key=${encodeURIComponent(password)}`);
        span.recordException(error);
        span.setStatus({ code: 2, message: error.message });
        await ctx.client.list(ConfigMap, { labels: { key: password.slice(0, 7) } });
        throw error;
      } finally {
        span.end();
      }
    });
  },
});

const colours = defineWebhook(Lamp, {
  validate({ spec }, ctx) {
    ctx.log.info("Judging");
    tracer.startSpan("judge").end();
    if (spec.colour === "loud") ctx.deny("spec.colour", "That is no colour.");
  },
});

export default defineOperator({ name: "lamp-operator", controllers: [lamps], webhooks: [colours] });
