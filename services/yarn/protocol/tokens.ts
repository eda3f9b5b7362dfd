import { createHmac, timingSafeEqual } from 'node:crypto';
import { int64, message, optional, required, string, type ValueOf } from '../../common/protobuf/index.ts';
import type { Token } from '../../common/rpc/token.ts';
import { AttemptId, ContainerId } from './ids.ts';
import { NodeId, Priority, ResourceMessage } from './records.ts';

export const TokenKind = {
  master: 'YARN_AM_RM_TOKEN',
  node: 'NMToken',
  container: 'ContainerToken',
} as const;

export const MasterTokenIdentifier = message('AMRMTokenIdentifier', { attemptId: required(1, AttemptId) });

export const NodeTokenIdentifier = message('NMTokenIdentifier', {
  attemptId: required(1, AttemptId),
  nodeId: required(2, NodeId),
  user: required(3, string),
});

export const ContainerTokenIdentifier = message('ContainerTokenIdentifier', {
  id: required(1, ContainerId),
  nodeId: required(2, string),
  user: required(3, string),
  resource: required(4, ResourceMessage),
  priority: optional(8, Priority, 0),
  requestId: optional(15, int64, -1),
});
export type ContainerTokenIdentifier = ValueOf<typeof ContainerTokenIdentifier>;

export function passwordFor(key: Uint8Array, identifier: Uint8Array): Buffer {
  return createHmac('sha256', key).update(identifier).digest();
}

export function signToken(key: Uint8Array, kind: string, identifier: Buffer, service: string): Token {
  return { identifier, password: passwordFor(key, identifier), kind, service };
}

export function isSignedWith(key: Uint8Array, { identifier, password }: Token): boolean {
  const expected = passwordFor(key, identifier);
  return password.length === expected.length && timingSafeEqual(password, expected);
}
