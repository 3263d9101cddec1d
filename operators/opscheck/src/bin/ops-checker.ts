import { main } from "../checker/main.ts";

const { code, stdout, stderr } = await main(process.argv.slice(2));
await Promise.all(
  [[process.stdout, stdout] as const, [process.stderr, stderr] as const].map(
    // A reader that has gone, as after `| head`, must not change the exit code.
    ([stream, text = ""]) => new Promise((written) => stream.on("error", written).write(text, written)),
  ),
);
// Not left to the event loop, which a target could keep alive.
process.exit(code);
