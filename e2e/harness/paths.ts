import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
/** Programs and image layers, shared by every run of this user. */
export const CACHE = resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "trimtab", "e2e");
