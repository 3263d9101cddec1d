import { caller } from "./caller.ts";

await caller("caller-inside").main();
