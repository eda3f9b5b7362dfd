export { errorKind, HadoopError } from './common/errors.ts';
export * from './common/protobuf/index.ts';
export * from './common/rpc/protocol.ts';
export * from './common/rpc/service.ts';
