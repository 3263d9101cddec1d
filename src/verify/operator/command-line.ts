// The user's command, as the shell gets it. A placeholder becomes a variable, so that its value is never shell syntax.

export interface CommandLine {
  /** For `sh -c`. */
  readonly script: string;
  /** How many of the variables `TRIMTAB_PORT_1`, `TRIMTAB_PORT_2` and so on it reads. */
  readonly ports: number;
}

const PLACEHOLDER = /(?<!\$)\{(kubeconfig|namespace|port)\}/g;
/** An escaped character, text in single or double quotes, or text in neither. */
const PIECE = /\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^\\'"]+/gs;

export function commandLineOf(command: string, args: readonly string[]): CommandLine {
  let ports = 0;
  const variableFor = (name: string): string =>
    `\${TRIMTAB_${name === "port" ? `PORT_${++ports}` : name.toUpperCase()}}`;
  const words = args.map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const script = [command.trim(), ...words].join(" ").replace(PIECE, (piece) =>
    piece.replace(PLACEHOLDER, (_, name) => {
      const variable = variableFor(name);
      if (piece.startsWith('"')) return variable;
      return piece.startsWith("'") ? `'"${variable}"'` : `"${variable}"`;
    }),
  );
  return { script, ports };
}
