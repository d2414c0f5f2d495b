/** Work under way, by name, with a way to wait until there is none. */
export class Activity<T> {
  readonly #entries = new Map<string, T>();
  #waiting: (() => void)[] = [];

  get(name: string): T | undefined {
    return this.#entries.get(name);
  }

  all(): T[] {
    return [...this.#entries.values()];
  }

  entries(): [string, T][] {
    return [...this.#entries];
  }

  begin(name: string, entry: T): void {
    this.#entries.set(name, entry);
  }

  end(name: string): void {
    this.#entries.delete(name);
    if (this.#entries.size > 0) return;
    for (const resolve of this.#waiting) resolve();
    this.#waiting = [];
  }

  async idle(): Promise<void> {
    while (this.#entries.size > 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }
}
