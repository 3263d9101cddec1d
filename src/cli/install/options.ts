// Flags that several commands share. This file is loaded for `--help`, so it imports next to nothing.
import { type Command, InvalidArgumentError, Option } from "commander";
import { milliseconds } from "../../base/duration.ts";
import { messageOf } from "../../base/errors.ts";
import { addClusterFlags } from "../cluster.ts";

export function durationOption(name: string, help: string, fallback: string): Option {
  const parse = (text: string): number => {
    try {
      return milliseconds(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };
  return new Option(`${name} <duration>`, help).argParser(parse).default(parse(fallback), fallback);
}

export function withCrdCheck(command: Command): Command {
  return addClusterFlags(command).option(
    "--allow-breaking",
    "go on although a CRD changes in a way that breaks its users",
  );
}

export function withRemoval(command: Command): Command {
  return addClusterFlags(command)
    .option("-y, --yes", "delete the resources that are left, without asking")
    .option("--assume-running", "an operator runs outside the cluster, and will do the cleanup")
    .addOption(durationOption("--timeout", "how long to wait for each step", "5m"));
}
