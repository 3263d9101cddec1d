import type { Command } from "commander";

/** Adds a command whose `--help` ends with examples. */
export function addCommand(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const help = `\nExample${examples.length > 1 ? "s" : ""}:\n${examples.map((line) => `  $ ${line}`).join("\n")}`;
  const command = parent.command(usage).description(description).addHelpText("after", help);
  return command.showHelpAfterError(`\`${pathOf(command)} --help\` has the flags and an example.`);
}

function pathOf(command: Command): string {
  return command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();
}
