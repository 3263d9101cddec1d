// Redis changes its data format between minor versions, and cannot read a later one.

export function canRead(version: string, writtenBy: string): boolean {
  return seriesOf(version) >= seriesOf(writtenBy);
}

/** The last of those that can read what all the others wrote. */
export function latestOf(versions: readonly (string | undefined)[]): string | undefined {
  return versions
    .filter((version) => version !== undefined)
    .sort((a, b) => seriesOf(a) - seriesOf(b))
    .at(-1);
}

function seriesOf(version: string): number {
  const [major, minor] = version.split(/[.-]/);
  return Number(major) * 1000 + Number(minor);
}
