const WIDTH = 20;

/** Returns a function to call with each chunk's size. It redraws on a terminal, and elsewhere prints a line per fifth. */
export function progressBar(
  label: string,
  totalBytes: number,
  output: NodeJS.WritableStream & { readonly isTTY?: boolean },
): (bytes: number) => void {
  if (!totalBytes) {
    output.write(`Downloading ${label}\n`);
    return () => {};
  }
  const step = output.isTTY ? 1 : 20;
  let received = 0;
  let shown = -1;
  return (bytes) => {
    received += bytes;
    const percent = Math.min(100, Math.floor((received * 100) / totalBytes / step) * step);
    if (percent === shown) return;
    shown = percent;
    const bar = "#".repeat((percent * WIDTH) / 100).padEnd(WIDTH, ".");
    const line = `[${bar}] ${String(percent).padStart(3)}% of ${(totalBytes / 1e6).toFixed(1)} MB  ${label}`;
    output.write(output.isTTY && percent < 100 ? `${line}\r` : `${line}\n`);
  };
}
