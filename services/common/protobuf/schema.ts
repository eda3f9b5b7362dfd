/**
 * Protobuf (proto2) schemas written as values, so that one definition gives both the codec and the type.
 *
 *     export const Block = message('Block', {
 *       id: required(1, int64),
 *       length: optional(2, int64, 0),
 *       hosts: repeated(3, string),
 *     });
 *     export type Block = ValueOf<typeof Block>;
 */
import protobuf, { type Reader, type Writer } from 'protobufjs/minimal.js';
import { errorKind, messageOf } from '../errors.ts';
import { WireType, type FieldType } from './scalars.ts';

export const malformedMessage = errorKind('com.google.protobuf.InvalidProtocolBufferException');

type Presence = 'required' | 'optional' | 'defaulted' | 'repeated';

/** `Out` is what decoding gives; `In` is what encoding takes. */
export interface Field<Out, In, P extends Presence> {
  readonly number: number;
  readonly type: FieldType<Out, In>;
  readonly presence: P;
  readonly fallback?: Out;
  readonly packed?: boolean;
}

type Fields = Record<string, Field<unknown, never, Presence>>;
type Having<F extends Fields, P extends Presence> = {
  [K in keyof F]: F[K]['presence'] extends P ? K : never;
}[keyof F];
type Flat<T> = { [K in keyof T]: T[K] } & {};

/** A decoded value of a message or field type. */
export type ValueOf<T> = T extends FieldType<infer Out, never> ? Out : never;
/** A value to encode: repeated and defaulted fields may be left out. */
export type InputOf<T> = T extends { write(writer: Writer, value: infer In): void } ? In : never;

type Decoded<F extends Fields> = Flat<
  { [K in Having<F, 'required' | 'defaulted'>]: ValueOf<F[K]['type']> } & {
    [K in Having<F, 'optional'>]?: ValueOf<F[K]['type']>;
  } & { [K in Having<F, 'repeated'>]: ValueOf<F[K]['type']>[] }
>;
type Encodable<F extends Fields> = Flat<
  { readonly [K in Having<F, 'required'>]: InputOf<F[K]['type']> } & {
    readonly [K in Having<F, 'optional' | 'defaulted'>]?: InputOf<F[K]['type']>;
  } & { readonly [K in Having<F, 'repeated'>]?: readonly InputOf<F[K]['type']>[] }
>;

export function required<Out, In>(number: number, type: FieldType<Out, In>): Field<Out, In, 'required'> {
  return { number, type, presence: 'required' };
}

/** An absent field decodes as `fallback`, or else as undefined. */
export function optional<Out, In>(number: number, type: FieldType<Out, In>): Field<Out, In, 'optional'>;
export function optional<Out, In>(
  number: number,
  type: FieldType<Out, In>,
  fallback: NoInfer<Out>,
): Field<Out, In, 'defaulted'>;
export function optional<Out, In>(
  number: number,
  type: FieldType<Out, In>,
  fallback?: Out,
): Field<Out, In, Presence> {
  return { number, type, presence: fallback === undefined ? 'optional' : 'defaulted', fallback };
}

/** Decodes both the packed and the plain form. */
export function repeated<Out, In>(
  number: number,
  type: FieldType<Out, In>,
  options?: { packed: boolean },
): Field<Out, In, 'repeated'> {
  return { number, type, presence: 'repeated', packed: options?.packed };
}

interface Slot {
  readonly name: string;
  readonly tag: number;
  readonly type: FieldType<unknown, unknown>;
  readonly presence: Presence;
  readonly fallback: unknown;
  readonly packed: boolean;
}

type Values = Record<string, unknown>;

/** How many items the message being decoded has in all its lists. Decoding never waits, so one tally serves. */
const tally = { items: 0, limit: Infinity };

export class Message<Out, In = Out> implements FieldType<Out, In> {
  readonly wireType = WireType.delimited;
  private readonly slots: Slot[] = [];
  private readonly slotsByNumber: (Slot | undefined)[] = [];
  private readonly blank: Values;

  constructor(
    readonly name: string,
    fields: Fields,
  ) {
    for (const [fieldName, { number, type, presence, fallback, packed = false }] of Object.entries(fields)) {
      if (this.slotsByNumber[number]) throw new Error(`${name} uses field number ${number} twice`);
      const tag = (number << 3) | (packed ? WireType.delimited : type.wireType);
      const slot = { name: fieldName, tag, type, presence, fallback, packed };
      this.slots.push(slot);
      this.slotsByNumber[number] = slot;
    }
    this.blank = Object.fromEntries(this.slots.map((slot) => [slot.name, slot.fallback]));
  }

  encode(value: In): Buffer {
    const writer = protobuf.Writer.create();
    this.writeFields(writer, value as Values);
    return writer.finish() as Buffer;
  }

  /** The message behind its length as a varint. */
  encodeDelimited(value: In): Buffer {
    const writer = protobuf.Writer.create();
    this.write(writer, value);
    return writer.finish() as Buffer;
  }

  /** Fields of type `bytes` are views into the input, not copies. `maxItems` bounds all its lists together. */
  decode(encoded: Uint8Array, maxItems = Infinity): Out {
    tally.items = 0;
    tally.limit = maxItems;
    try {
      return this.readFields(protobuf.Reader.create(encoded), encoded.length);
    } catch (cause) {
      throw malformedMessage(`Malformed ${this.name}: ${messageOf(cause)}`, { cause });
    }
  }

  write(writer: Writer, value: In): void {
    this.writeFields(writer.fork(), value as Values);
    writer.ldelim();
  }

  read(reader: Reader): Out {
    const length = reader.uint32();
    return this.readFields(reader, reader.pos + length);
  }

  private writeFields(writer: Writer, values: Values): void {
    for (const { name, tag, type, presence, packed } of this.slots) {
      const value = values[name];
      if (value === undefined) {
        if (presence === 'required') throw new TypeError(`${this.name} lacks its required field ${name}`);
      } else if (presence !== 'repeated') {
        type.write(writer.uint32(tag), value);
      } else if (packed) {
        writer.uint32(tag).fork();
        for (const item of value as unknown[]) type.write(writer, item);
        writer.ldelim();
      } else {
        for (const item of value as unknown[]) type.write(writer.uint32(tag), item);
      }
    }
  }

  private readFields(reader: Reader, end: number): Out {
    const values = { ...this.blank };
    while (reader.pos < end) {
      const tag = reader.uint32();
      const slot = this.slotsByNumber[tag >>> 3];
      if (slot) readField(reader, slot, tag & 7, values);
      else reader.skipType(tag & 7);
    }
    if (reader.pos !== end) throw new RangeError(`a field runs past the end of ${this.name}`);
    for (const { name, presence } of this.slots) {
      if (presence === 'repeated') values[name] ??= [];
      else if (presence === 'required' && values[name] === undefined) {
        throw new TypeError(`the required field ${this.name}.${name} is missing`);
      }
    }
    return values as Out;
  }
}

function addItem(items: unknown[], item: unknown): void {
  if (++tally.items > tally.limit) throw new RangeError(`it lists more than ${tally.limit} items`);
  if (item !== undefined) items.push(item);
}

function readField(reader: Reader, slot: Slot, wireType: number, values: Values): void {
  const { name, type, presence, fallback } = slot;
  const items = presence === 'repeated' ? ((values[name] ??= []) as unknown[]) : undefined;
  if (wireType === type.wireType) {
    const value = type.read(reader);
    if (!items) values[name] = value ?? fallback;
    else addItem(items, value);
  } else if (items && wireType === WireType.delimited) {
    const length = reader.uint32();
    for (const end = reader.pos + length; reader.pos < end;) addItem(items, type.read(reader));
  } else {
    throw new TypeError(`field ${name} has wire type ${wireType}`);
  }
}

/** Fields that the schema leaves out are skipped when decoding, so declare only those in use. */
export function message<F extends Fields>(name: string, fields: F): Message<Decoded<F>, Encodable<F>> {
  return new Message(name, fields);
}

export const Empty = message('Empty', {});

/** Cuts a buffer of length-delimited messages into the bodies of the first `most`. */
export function splitDelimited(encoded: Uint8Array, most: number): Uint8Array[] {
  const reader = protobuf.Reader.create(encoded);
  const bodies: Uint8Array[] = [];
  try {
    while (reader.pos < reader.len && bodies.length < most) bodies.push(reader.bytes());
  } catch (cause) {
    throw malformedMessage('A delimited message runs past the end of its frame', { cause });
  }
  return bodies;
}
