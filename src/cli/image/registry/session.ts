// Requests to one registry, with whatever proof of identity it asks for.
import * as z from "zod";
import { UsageError } from "../../../base/errors.ts";
import { parseRetryAfter } from "../../../client/http/retry.ts";
import { clip, plain } from "../../text.ts";
import { blobOf, jsonIn } from "../oci.ts";
import { apiHostOf, isLoopback, type Reference } from "../reference.ts";
import { Interruption, NoTls, retrying } from "./failures.ts";
import { type Network, type Reply, type Request, readDocument, send } from "./http.ts";
import { dockerConfigPath, findLogin, type Login } from "./logins.ts";

const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
const FORM = "application/x-www-form-urlencoded";

const token = z
  .string()
  .regex(/^[!-~]*$/)
  .nullish();
const tokenAnswer = z.object({ token, access_token: token });
const errorAnswer = z.object({ errors: z.array(z.object({ code: z.string(), message: z.string().default("") })) });

type Challenge = Readonly<Record<string, string>>;

export class Session {
  readonly #network: Network;
  readonly #registry: string;
  #scopes: readonly string[];
  #root: URL;
  #login?: Promise<Login | undefined>;
  /** A promise, so that requests which are refused together wait for one new token. */
  #authorization: Promise<string | undefined> = Promise.resolve(undefined);

  private constructor(network: Network, reference: Reference, scopes: readonly string[]) {
    this.#network = network;
    this.#registry = reference.registry;
    this.#scopes = scopes;
    this.#root = new URL(`https://${apiHostOf(reference)}/v2/`);
  }

  /** Learns from the registry's front page whether it speaks TLS, and how to log in. */
  static async open(network: Network, reference: Reference, scopes: readonly string[]): Promise<Session> {
    const session = new Session(network, reference, scopes);
    const greet = async (): Promise<void> => {
      const reply = await send(network, session.#root, { method: "GET", url: session.#root });
      if (PASSING_STATUSES.includes(reply.status)) throw await session.failure(reply, `reach ${reference.registry}`);
      reply.discard();
      if (session.#isChallenge(reply)) await session.#renew(reply);
    };
    const plainRoot = new URL(`http://${apiHostOf(reference)}/v2/`);
    await retrying(network.signal, () =>
      greet().catch((error) => {
        // Without a port, the two schemes are two servers, and the first may be absent.
        const isAbsent = !plainRoot.port && error.message.includes("ECONNREFUSED");
        if (!isLoopback(plainRoot) || !(error instanceof NoTls || isAbsent)) throw error;
        session.#root = plainRoot;
        return greet();
      }),
    );
    return session;
  }

  url(path: string): URL {
    return new URL(`./${path}`, this.#root);
  }

  async send(request: Request): Promise<Reply> {
    const attempt = async (authorization: Promise<string | undefined>): Promise<Reply> => {
      const header = await authorization;
      const { origin } = this.#root;
      return send(this.#network, this.#root, { ...request, authorization: header ? { origin, header } : undefined });
    };
    const used = this.#authorization;
    const reply = await attempt(used);
    if (!this.#isChallenge(reply)) return reply;
    reply.discard();
    return attempt(used === this.#authorization ? this.#renew(reply) : this.#authorization);
  }

  /** The error for an answer that was not the wanted one. It names only the host, as a URL may be signed. */
  async failure({ url, status, header, body }: Reply, action: string): Promise<Error> {
    const { data } = errorAnswer.safeParse(jsonIn(await readDocument(body, url.host).catch(() => "")));
    const reasons = clip(plain(data?.errors.map(({ code, message }) => `${code}: ${message}`).join("; ") ?? ""), 500);
    const message = `Cannot ${action}: ${url.host} answered ${status}${reasons && ` (${reasons})`}.`;
    if (PASSING_STATUSES.includes(status))
      return new Interruption(message, parseRetryAfter(header("retry-after"), header("date")));
    if (status !== 401 && status !== 403) return new UsageError(message);
    const path = dockerConfigPath(this.#network.env);
    const advice = (await this.#findLogin())
      ? `The login for ${this.#registry} in ${path} may have expired, or may not allow this.`
      : `${path} has no login for ${this.#registry}.`;
    return new UsageError(`${message}\nCheck the name. ${advice}`);
  }

  /** Only the registry itself may ask for the login, and say where its token service is. */
  #isChallenge({ status, url }: Reply): boolean {
    return status === 401 && url.origin === this.#root.origin;
  }

  #findLogin(): Promise<Login | undefined> {
    this.#login ??= findLogin(this.#registry, this.#network.env);
    return this.#login;
  }

  #renew(refusal: Reply): Promise<string | undefined> {
    const challenges = challengesIn(refusal.header("www-authenticate") ?? "");
    // Behind a proxy a repository may have another name. The front page names a placeholder at most.
    const asked = refusal.url.href === this.#root.href ? undefined : challenges.get("bearer")?.scope;
    this.#scopes = [...new Set([...this.#scopes, ...(asked?.match(/\S+/g) ?? [])])];
    const renewal = this.#answer(challenges);
    // After a failure, the next request is challenged anew.
    renewal.catch(() => (this.#authorization = Promise.resolve(undefined)));
    this.#authorization = renewal;
    return renewal;
  }

  async #answer(challenges: Map<string, Challenge>): Promise<string | undefined> {
    const login = await this.#findLogin();
    const bearer = challenges.get("bearer");
    if (bearer) return `Bearer ${login?.registryToken || (await this.#fetchToken(bearer, login))}`;
    return challenges.has("basic") ? basic(login) : undefined;
  }

  async #fetchToken({ realm = "", service }: Challenge, login: Login | undefined): Promise<string> {
    if (!URL.canParse(realm)) throw new UsageError(`${this.#registry} asks for a token, and does not say from where.`);
    const ask = (request: Request): Promise<Reply> => send(this.#network, this.#root, request);
    const given = { url: new URL(realm), service, scopes: this.#scopes };
    let reply = login?.identityToken ? await ask(refreshRequest(given, login.identityToken)) : undefined;
    // Not every service has OAuth.
    if (reply?.status === 404) reply.discard();
    if (!reply || reply.status === 404) reply = await ask(tokenRequest(given, basic(login)));
    if (reply.status !== 200) throw await this.failure(reply, `log in to ${this.#registry}`);
    const { data } = tokenAnswer.safeParse(jsonIn(await readDocument(reply.body, reply.url.host)));
    const token = data?.token || data?.access_token;
    if (!token) throw new UsageError(`Cannot log in to ${this.#registry}: ${reply.url.host} sent no token.`);
    return token;
  }
}

interface TokenWish {
  readonly url: URL;
  readonly service?: string;
  readonly scopes: readonly string[];
}

function tokenRequest({ url: realm, service, scopes }: TokenWish, header: string | undefined): Request {
  const url = new URL(realm);
  if (service) url.searchParams.set("service", service);
  for (const scope of scopes) url.searchParams.append("scope", scope);
  return { method: "GET", url, authorization: header ? { origin: url.origin, header } : undefined };
}

function refreshRequest({ url, service, scopes }: TokenWish, refresh_token: string): Request {
  const fields = { grant_type: "refresh_token", refresh_token, client_id: "trimtab", scope: scopes.join(" ") };
  const body = blobOf(FORM, Buffer.from(String(new URLSearchParams({ ...fields, ...(service && { service }) }))));
  return { method: "POST", url, headers: { "content-type": FORM }, body, secret: true };
}

function basic(login: Login | undefined): string | undefined {
  if (!login?.password) return undefined;
  return `Basic ${Buffer.from(`${login.username ?? ""}:${login.password}`).toString("base64")}`;
}

/** The parameters of each challenge in a WWW-Authenticate header, by its scheme in lower case. */
function challengesIn(header: string): Map<string, Challenge> {
  const challenges = new Map<string, Challenge>();
  let parameters: Record<string, string> = {};
  for (const [, name = "", quoted, bare] of header.matchAll(/([\w-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g)) {
    const value = quoted?.replace(/\\(.)/g, "$1") ?? bare;
    if (value === undefined) {
      parameters = {};
      challenges.set(name.toLowerCase(), parameters);
    } else parameters[name.toLowerCase()] = value;
  }
  return challenges;
}
