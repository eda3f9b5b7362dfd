import { bytes, message, required, string, type ValueOf } from '../protobuf/index.ts';

export const Token = message('Token', {
  identifier: required(1, bytes),
  password: required(2, bytes),
  kind: required(3, string),
  service: required(4, string),
});
export type Token = ValueOf<typeof Token>;

/** Stock clients need a token with all four parts even where security is off. */
export const EMPTY_TOKEN: Token = {
  identifier: Buffer.alloc(0),
  password: Buffer.alloc(0),
  kind: '',
  service: '',
};
