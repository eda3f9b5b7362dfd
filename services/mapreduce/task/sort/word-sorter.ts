const INSERTION_SORT_ITEMS = 48;

/** From this many items on, three passes of 11 bits beat four of 8. */
const WIDE_DIGIT_ITEMS = 2048;

// Each long loop has a function to itself. One that is optimised in its first loop, before the next has ever
// run, falls back to the interpreter there on every call.

function bitsThatVary(words: Int32Array, from: number, to: number): number {
  let bits = 0;
  for (let i = from + 1; i < to; i++) bits |= words[i] ^ words[from];
  return bits;
}

function countDigits(
  words: Int32Array,
  from: number,
  to: number,
  shift: number,
  mask: number,
  counts: Int32Array,
): void {
  counts.fill(0, 0, mask + 1);
  for (let i = from; i < to; i++) counts[((words[i] ^ 0x80000000) >>> shift) & mask]++;
}

function countsToPlaces(counts: Int32Array, digits: number, firstPlace: number): void {
  for (let digit = 0, place = firstPlace; digit < digits; digit++) {
    const count = counts[digit];
    counts[digit] = place;
    place += count;
  }
}

/** A stable radix sort of `items` by their `words`. Both arrays are reordered together. */
export class WordSorter {
  private readonly spareWords: Int32Array;
  private readonly spareItems: Int32Array;
  private readonly counts = new Int32Array(1 << 11);

  constructor(
    private readonly words: Int32Array,
    private readonly items: Int32Array,
  ) {
    this.spareWords = new Int32Array(words.length);
    this.spareItems = new Int32Array(words.length);
  }

  sort(from: number, to: number): void {
    if (to - from <= INSERTION_SORT_ITEMS) return this.insertionSort(from, to);
    const { words, items, spareWords, spareItems } = this;
    const varyingBits = bitsThatVary(words, from, to);

    const bits = to - from >= WIDE_DIGIT_ITEMS ? 11 : 8;
    const mask = (1 << bits) - 1;
    let isInSpare = false;
    for (let shift = 0; shift < 32; shift += bits) {
      if (((varyingBits >>> shift) & mask) === 0) continue;
      countDigits(isInSpare ? spareWords : words, from, to, shift, mask, this.counts);
      countsToPlaces(this.counts, mask + 1, from);
      if (isInSpare) this.distribute(spareWords, spareItems, words, items, from, to, shift, mask);
      else this.distribute(words, items, spareWords, spareItems, from, to, shift, mask);
      isInSpare = !isInSpare;
    }
    if (isInSpare) {
      words.set(spareWords.subarray(from, to), from);
      items.set(spareItems.subarray(from, to), from);
    }
  }

  private distribute(
    words: Int32Array,
    items: Int32Array,
    sortedWords: Int32Array,
    sortedItems: Int32Array,
    from: number,
    to: number,
    shift: number,
    mask: number,
  ): void {
    const { counts } = this;
    for (let i = from; i < to; i++) {
      const word = words[i];
      const place = counts[((word ^ 0x80000000) >>> shift) & mask]++;
      sortedWords[place] = word;
      sortedItems[place] = items[i];
    }
  }

  private insertionSort(from: number, to: number): void {
    const { words, items } = this;
    for (let i = from + 1; i < to; i++) {
      const word = words[i];
      const item = items[i];
      let place = i;
      for (; place > from && words[place - 1] > word; place--) {
        words[place] = words[place - 1];
        items[place] = items[place - 1];
      }
      words[place] = word;
      items[place] = item;
    }
  }
}
