// The store container of a backup or restore Job, and the archiver. Its last words, in the file that the argument names,
// go to the operator.
import { readFileSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { runArchiver } from "../archive/program/archiver.ts";
import { recover } from "../archive/program/recover.ts";
import { parsePath } from "../backup/layout.ts";
import { download } from "../backup/program/download.ts";
import { dumpMysql } from "../backup/program/mysql/dump.ts";
import { EngineFailed, openPipe, outputOfEngine } from "../backup/program/pipe.ts";
import { describeFailure, Store } from "../backup/program/store.ts";
import { upload } from "../backup/program/upload.ts";
import {
  type Archiving,
  type Dump,
  ENGINE_FAILED,
  listOf,
  TASK_VARIABLE,
  type Task,
  VIEWS_LEFT_OUT,
} from "../backup/task.ts";

// A Secret made with --from-file usually ends in a newline.
const setting = (name: string): string => process.env[name]?.trim() ?? "";

function end(code: number, message: string): never {
  console.error(message);
  writeFileSync(process.argv[2] ?? "/dev/null", message);
  process.exit(code);
}

const remarks: string[] = [];

/** The engine container dumps PostgreSQL. For MySQL, it only sees that the server is ready to be dumped. */
async function* dumpOf({ engine, databaseName }: Dump, pipe: Readable): AsyncGenerator<Buffer> {
  yield* outputOfEngine(pipe);
  if (engine !== "mysql") return;
  const access = {
    host: setting("DB_HOST"),
    port: Number(setting("DB_PORT")),
    password: process.env.DB_PASSWORD ?? "",
    ca: setting("DB_CA_FILE") ? readFileSync(setting("DB_CA_FILE"), "utf8") : undefined,
  };
  yield* dumpMysql(access, databaseName, (views) => {
    if (views.length > 0) remarks.push(`${VIEWS_LEFT_OUT}: ${listOf(views)}. Mend or drop them.`);
  });
}

try {
  if (!setting(TASK_VARIABLE)) end(1, "This image is from another release than the operator. Update --backup-image.");
  const task: Task | Archiving = JSON.parse(setting(TASK_VARIABLE));
  const { bucket } = parsePath(task.path);
  const access = {
    accessKeyId: setting("STORE_ACCESS_KEY_ID"),
    secretAccessKey: setting("STORE_SECRET_ACCESS_KEY"),
    sessionToken: setting("STORE_SESSION_TOKEN"),
    ca: setting("STORE_CA"),
    endpoint: setting("STORE_ENDPOINT"),
    region: setting("STORE_REGION"),
  };
  if (task.do === "recover") end(0, await recover(task, new Store(bucket, access), setting("VOLUME")));
  if (task.do === "archive") {
    await runArchiver(task, new Store(bucket, access, 60_000));
    end(0, "Stopped.");
  }
  // Before anything can fail, or the engine container would wait for ever.
  const pipe = await openPipe(task.do === "restore" ? "w" : "r");
  pipe.on("error", () => {});
  const store = new Store(bucket, access);
  if (task.do === "restore") end(0, await download(task, pipe, store));
  const dump = Readable.from(dumpOf(task, pipe), { objectMode: false }).on("error", () => {});
  process.on("SIGTERM", () => {
    for (const stream of [pipe, dump]) stream.destroy(new Error("The pod was stopped."));
  });
  const untidy = await upload(task, dump, store);
  end(0, [...remarks, untidy].join(" ").trim());
} catch (error) {
  if (error instanceof EngineFailed) end(ENGINE_FAILED, "The engine container failed.");
  end(1, describeFailure(error));
}
