// The sort benchmark's generator: x becomes (A x + C) mod 2^128, starting from 0.
const A = 0x2360ed051fc65da44385df649fccf645n;
const C = 0x4a696d47726179524950202020202001n;
const LIMBS = 8;

/** 16 bits at a time, lowest first: their products fit a number, which is many times faster than a bigint. */
const limbsOf = (value: bigint): Uint16Array =>
  Uint16Array.from({ length: LIMBS }, (_, index) => Number((value >> BigInt(16 * index)) & 0xffffn));

/** The value after `steps` steps, found by doubling the step, so that each map can start at its own row. */
function valueAfter(steps: number): bigint {
  let [value, a, c] = [0n, A, C];
  for (let left = BigInt(steps); left > 0n; left >>= 1n) {
    if (left & 1n) value = BigInt.asUintN(128, a * value + c);
    [a, c] = [BigInt.asUintN(128, a * a), BigInt.asUintN(128, a * c + c)];
  }
  return value;
}

export class TeraRandom {
  private readonly a = limbsOf(A);
  private readonly c = limbsOf(C);
  private value: Uint16Array;
  private spare: Uint16Array = new Uint16Array(LIMBS);

  constructor(firstRow: number) {
    this.value = limbsOf(valueAfter(firstRow));
  }

  /** Writes the next value's 16 bytes, highest first. */
  next(bytes: Uint8Array): void {
    const { a, c, value, spare } = this;
    for (let limb = 0, carry = 0; limb < LIMBS; limb++) {
      let total = carry + c[limb];
      for (let index = 0; index <= limb; index++) total += a[index] * value[limb - index];
      carry = Math.floor(total / 0x10000);
      spare[limb] = total;
      bytes[14 - 2 * limb] = total >> 8;
      bytes[15 - 2 * limb] = total;
    }
    this.value = spare;
    this.spare = value;
  }
}
