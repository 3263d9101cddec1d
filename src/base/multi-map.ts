const NONE: ReadonlySet<never> = new Set();

/** Most keys have one value, and a set of one would take ten times the memory. */
class Several<Value> extends Set<Value> {}

/** Sets by key. A key goes when its last value does. */
export class MultiMap<Key, Value extends {}> {
  readonly #values = new Map<Key, Value | Several<Value>>();

  get(key: Key): ReadonlySet<Value> {
    const held = this.#values.get(key);
    return held === undefined ? NONE : held instanceof Several ? held : new Set<Value>().add(held);
  }

  add(key: Key, value: Value): void {
    const held = this.#values.get(key);
    if (held instanceof Several) held.add(value);
    else this.#values.set(key, held === undefined || held === value ? value : new Several([held, value]));
  }

  delete(key: Key, value: Value): void {
    const held = this.#values.get(key);
    if (held === value || (held instanceof Several && held.delete(value) && held.size === 0)) this.#values.delete(key);
  }
}
