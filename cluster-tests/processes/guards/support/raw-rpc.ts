import { once } from 'node:events';
import { connect } from 'node:net';
import { ByteReader } from '../../../../services/common/io/byte-reader.ts';
import { bytes, message, required } from '../../../../services/common/protobuf/index.ts';
import * as wire from '../../../../services/common/rpc/wire.ts';
import { ClientProtocol } from '../../../../services/hdfs/protocol/client-protocol.ts';

const header = (callId) => wire.RequestHeader.encodeDelimited({ callId, clientId: Buffer.alloc(0) });

/** Bytes behind their length: a protobuf field, less its tag. */
const delimited = (body) =>
  message('Raw', { body: required(1, bytes) })
    .encode({ body })
    .subarray(1);

export const handshake = (name) =>
  Buffer.concat([
    wire.preamble(wire.AuthByte.none),
    wire.frame(header(wire.CallId.context), wire.ConnectionContext.encodeDelimited({ user: { name } })),
  ]);

/** A call to the NameNode, whose argument may be any bytes. */
export const callFrame = (method, argument) =>
  wire.frame(
    header(1),
    wire.MethodHeader.encodeDelimited({ method, protocol: ClientProtocol.name, version: 1 }),
    delimited(argument),
  );

/** A connection on which `ask` sends bytes as they are, and gives the header of the answer. */
export async function rawConnection(uri, opening) {
  const socket = connect(Number(new URL(uri).port), '127.0.0.1');
  const reader = new ByteReader(socket);
  await once(socket, 'connect');
  socket.write(opening);
  const ask = async (sent) => {
    socket.write(sent);
    return wire.ResponseHeader.decode((await wire.readFrame(reader, Infinity))[0]);
  };
  return { socket, ask };
}
