// The login that Docker would use for a registry. No message quotes the file, or what a helper printed as its answer.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import * as z from "zod";
import { UsageError } from "../../../base/errors.ts";
import { clip, plain } from "../../text.ts";
import { jsonIn } from "../oci.ts";
import { DOCKER_HUB, registryNamed } from "../reference.ts";

export interface Login {
  readonly username?: string;
  readonly password?: string;
  /** An OAuth refresh token, for the registry's token service. */
  readonly identityToken?: string;
  /** A bearer token, for the registry itself. */
  readonly registryToken?: string;
}

/** The name under which `docker login` stores Docker Hub's. */
const DOCKER_HUB_KEY = "https://index.docker.io/v1/";
/** Long enough to unlock a keychain. */
const HELPER_TIMEOUT_MS = 120_000;

const text = z.string().optional();
const entry = z.object({ auth: text, username: text, password: text, identitytoken: text, registrytoken: text });
const configSchema = z.object({
  auths: z.record(z.string(), entry).nullish(),
  credHelpers: z.record(z.string(), z.string()).nullish(),
  credsStore: z.string().nullish(),
});
const helperAnswer = z.object({ Username: z.string(), Secret: z.string() });

export function dockerConfigPath(env: NodeJS.ProcessEnv): string {
  return join(env.DOCKER_CONFIG || join(env.HOME || homedir(), ".docker"), "config.json");
}

export async function findLogin(registry: string, env: NodeJS.ProcessEnv): Promise<Login | undefined> {
  const path = dockerConfigPath(env);
  const { auths, credHelpers, credsStore } = await readConfig(path);
  const key = registry === DOCKER_HUB ? DOCKER_HUB_KEY : registry;
  // Keys may be URLs.
  const isForRegistry = ([name]: [string, unknown]): boolean =>
    registryNamed(name.replace(/^https?:\/\//, "").split("/")[0] ?? "") === registry;
  const lookUp = <T>(table: Record<string, T> | null | undefined): T | undefined => {
    const matches = Object.entries(table ?? {}).filter(isForRegistry);
    return (matches.find(([name]) => name === key) ?? matches[0])?.[1];
  };
  const helper = lookUp(credHelpers) ?? credsStore;
  const stored = helper ? await askHelper(`docker-credential-${helper}`, key, env) : undefined;
  return stored ?? loginIn(lookUp(auths) ?? {}, `The auth for ${registry} in ${path}`);
}

async function readConfig(path: string): Promise<z.output<typeof configSchema>> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") return Buffer.alloc(0);
    throw new UsageError(`Cannot read ${path} (${error.code}).`);
  });
  const json = jsonIn(decode(bytes).trim() || "{}");
  if (json === undefined) throw new UsageError(`${path} is not JSON.`);
  const { data, error } = configSchema.safeParse(json);
  if (error) throw new UsageError(`${path} has the wrong type of value at "${error.issues[0]?.path.join(".")}".`);
  return data;
}

function loginIn(stored: z.output<typeof entry>, place: string): Login | undefined {
  const pair = /^([^:]*):(.*?)\r?\n?$/s.exec(Buffer.from(stored.auth ?? "", "base64").toString());
  if (stored.auth && !pair) throw new UsageError(`${place} is not USER:PASSWORD in base64.`);
  const [, username = stored.username, password = stored.password] = pair ?? [];
  const login = { username, password, identityToken: stored.identitytoken, registryToken: stored.registrytoken };
  return Object.values(login).some(Boolean) ? login : undefined;
}

async function askHelper(program: string, server: string, env: NodeJS.ProcessEnv): Promise<Login | undefined> {
  const fail = (problem: string): never => {
    throw new UsageError(`${program}, which ${dockerConfigPath(env)} names, ${problem}`);
  };
  const { code, stdout, stderr } = await new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(program, ["get"], { env, timeout: HELPER_TIMEOUT_MS }, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin?.on("error", () => {}).end(server);
  });
  if (code === "ENOENT") fail("is not on PATH. Install it, or remove it from that file.");
  if (code !== 0) {
    if (stdout.includes("credentials not found")) return undefined;
    // A helper that fails prints the reason in place of its answer.
    fail(`failed (${code}): ${clip(plain(`${stdout.includes("Secret") ? "" : stdout} ${stderr}`), 500)}`);
  }
  const { Username, Secret } = helperAnswer.safeParse(jsonIn(stdout)).data ?? fail("did not print a login.");
  if (!Secret) return undefined;
  return Username === "<token>" ? { identityToken: Secret } : { username: Username, password: Secret };
}
