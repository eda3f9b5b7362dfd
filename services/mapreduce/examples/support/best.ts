export interface Scored {
  readonly name: string;
  readonly score: number;
}

/** Keeps the `size` highest scores that it is shown. Of equal scores, the names that sort first win. */
export class Best {
  private entries: Scored[] = [];

  constructor(private readonly size: number) {}

  add(entry: Scored): void {
    if (this.entries.push(entry) >= 2 * this.size) this.entries = this.highestFirst();
  }

  highestFirst(): Scored[] {
    const byName = (a: Scored, b: Scored): number => Number(a.name > b.name) - Number(a.name < b.name);
    return this.entries.sort((a, b) => b.score - a.score || byName(a, b)).slice(0, this.size);
  }
}
