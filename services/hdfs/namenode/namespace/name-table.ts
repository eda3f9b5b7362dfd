import { INITIAL_CAPACITY, widened } from './slots.ts';

const SIGN_BIT = 0x80;

/** The name of each inode, as UTF-8 in one buffer. Names are ordered as Hadoop does it, by signed bytes. */
export class NameTable {
  private start = new Uint32Array(INITIAL_CAPACITY);
  private length = new Uint16Array(INITIAL_CAPACITY);
  private bytes = Buffer.alloc(1024);
  private used = 0;
  private readonly gapsByLength = new Map<number, number[]>();
  /** The name that a search is looking for. */
  private wanted = Buffer.alloc(1024);

  grow(capacity: number): void {
    this.start = widened(this.start, capacity);
    this.length = widened(this.length, capacity);
  }

  text(inode: number): string {
    return this.bytes.toString('utf8', this.start[inode], this.start[inode] + this.length[inode]);
  }

  /** A copy, since the place may be reused before a reply goes out. */
  encoded(inode: number): Buffer {
    const copy = Buffer.allocUnsafe(this.length[inode]);
    for (let i = 0, start = this.start[inode]; i < copy.length; i++) copy[i] = this.bytes[start + i];
    return copy;
  }

  set(inode: number, name: string): void {
    const length = this.encodeWanted(name);
    const start = this.gapsByLength.get(length)?.pop() ?? this.extend(length);
    for (let i = 0; i < length; i++) this.bytes[start + i] = this.wanted[i];
    this.start[inode] = start;
    this.length[inode] = length;
  }

  release(inode: number): void {
    const gaps = this.gapsByLength.get(this.length[inode]);
    if (gaps) gaps.push(this.start[inode]);
    else this.gapsByLength.set(this.length[inode], [this.start[inode]]);
  }

  /** The index of `name` among inodes sorted by name, or else the complement (`~`) of where it belongs. */
  search(sorted: readonly number[], name: string): number {
    const length = this.encodeWanted(name);
    let low = 0;
    let high = sorted.length - 1;
    // The last entry is tried first, because names often arrive in order.
    for (let middle = high; low <= high; middle = (low + high) >>> 1) {
      const order = this.compareWithWanted(sorted[middle], length);
      if (order === 0) return middle;
      if (order < 0) low = middle + 1;
      else high = middle - 1;
    }
    return ~low;
  }

  private compareWithWanted(inode: number, wantedLength: number): number {
    const { bytes, wanted } = this;
    const start = this.start[inode];
    const shared = Math.min(this.length[inode], wantedLength);
    for (let i = 0; i < shared; i++) {
      if (bytes[start + i] !== wanted[i]) return (bytes[start + i] ^ SIGN_BIT) - (wanted[i] ^ SIGN_BIT);
    }
    return this.length[inode] - wantedLength;
  }

  private encodeWanted(name: string): number {
    if (name.length * 3 > this.wanted.length) this.wanted = Buffer.alloc(name.length * 3);
    for (let i = 0; i < name.length; i++) {
      const unit = name.charCodeAt(i);
      if (unit > 0x7f) return this.wanted.write(name);
      this.wanted[i] = unit;
    }
    return name.length;
  }

  private extend(length: number): number {
    if (this.used + length > this.bytes.length) {
      const larger = Buffer.alloc(2 * (this.used + length));
      this.bytes.copy(larger, 0, 0, this.used);
      this.bytes = larger;
    }
    this.used += length;
    return this.used - length;
  }
}
