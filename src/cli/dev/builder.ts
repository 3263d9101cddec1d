import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildContext, type BuildOptions, context, build as esbuild, type OutputFile } from "esbuild";
import { asksForTraces } from "../../operator/tracing/load.ts";
import { type TetheredFolder, tetheredFolder } from "../../testing/control-plane/tether.ts";
import { explainFailure } from "../project/build-errors.ts";
import { bundleOptions, tracesOptions } from "../project/bundle.ts";

const TRIMTAB = fileURLToPath(new URL("../..", import.meta.url));

export interface Build {
  readonly bundle: string;
  /** The same for the same code. */
  readonly hash: string;
  readonly time: Date;
}

type Options = BuildOptions & { write: false; metafile: true };

/** Bundles the project as `trimtab build` does, parsing again only the files that changed. */
export class Builder {
  /** The files of the last good build, except those of installed packages. */
  sources: readonly string[] = [];
  readonly #project: string;
  readonly #output: TetheredFolder;
  readonly #context: BuildContext<Options>;
  #builds: Build[] = [];
  #count = 0;
  #traces: OutputFile[] | undefined;

  private constructor(project: string, output: TetheredFolder, context: BuildContext<Options>) {
    this.#project = project;
    this.#output = output;
    this.#context = context;
  }

  static async create(project: string): Promise<Builder> {
    // Inside the project, so that what the operator loads at run time is found from there.
    await mkdir(join(project, "dist"), { recursive: true });
    const output = await tetheredFolder(join(project, "dist"));
    const outfile = join(output.path, "0", "operator.mjs");
    const options: Options = { ...bundleOptions(project), outfile, write: false, metafile: true };
    return new Builder(project, output, await context(options));
  }

  /** Each build has a folder of its own, so that an earlier one can be run again. Those not in `keep` are removed. */
  async build(keep: readonly (Build | undefined)[]): Promise<Build> {
    const { outputFiles, metafile } = await this.#context.rebuild().catch(explainFailure);
    this.sources = Object.keys(metafile.inputs)
      .map((input) => resolve(this.#project, input))
      .filter((path) => !path.includes(`${sep}node_modules${sep}`) && !path.startsWith(TRIMTAB));
    if (asksForTraces(process.env))
      this.#traces ??= (
        await esbuild({ ...tracesOptions(this.#project), write: false }).catch(explainFailure)
      ).outputFiles;
    const folder = join(this.#output.path, String(++this.#count));
    await mkdir(folder, { recursive: true });
    await Promise.all([
      ...[...outputFiles, ...(this.#traces ?? [])].map(({ path, contents }) =>
        writeFile(join(folder, basename(path)), contents),
      ),
      ...this.#builds
        .filter((build) => !keep.includes(build))
        .map(({ bundle }) => rm(dirname(bundle), { recursive: true, force: true })),
    ]);
    const hash = outputFiles.map((file) => file.hash).join();
    const build = { bundle: join(folder, "operator.mjs"), hash, time: new Date() };
    this.#builds = [...this.#builds.filter((kept) => keep.includes(kept)), build];
    return build;
  }

  close(): Promise<void> {
    return this.#output.remove();
  }
}
