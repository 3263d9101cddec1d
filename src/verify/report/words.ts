export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function listed(words: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(words);
}
