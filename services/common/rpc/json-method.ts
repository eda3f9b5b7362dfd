import { Message, message, required, string } from '../protobuf/index.ts';
import { method, type Method } from './protocol.ts';

const Envelope = message('Json', { text: required(1, string) });

class JsonMessage<T> extends Message<T> {
  constructor() {
    super(Envelope.name, {});
  }

  override encodeDelimited(value: T): Buffer {
    return Envelope.encodeDelimited({ text: JSON.stringify(value) });
  }

  override decode(encoded: Uint8Array): T {
    return JSON.parse(Envelope.decode(encoded).text) as T;
  }
}

/** A method of a protocol that only Tusker speaks, and that carries open-ended data such as splits. */
export function jsonMethod<Request extends object = object, Response extends object = object>(): Method<
  Message<Request>,
  Message<Response>
> {
  return method(new JsonMessage<Request>(), new JsonMessage<Response>());
}
