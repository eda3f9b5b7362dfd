/** What the SecondaryNameNode says to the NameNode. The protocol is Tusker's own, and is for superusers. */
import { bytes, Empty, int64, message, repeated, required, string } from '../../common/protobuf/index.ts';
import { defineProtocol, method } from '../../common/rpc/protocol.ts';

/** Files travel in pieces of this size, so that no call holds up the others. */
export const CHUNK_BYTES = 2 ** 20;

export const checkpointProtocol = defineProtocol('tusker.hdfs.CheckpointProtocol', 1, {
  getStatus: method(
    Empty,
    message('CheckpointStatus', {
      clusterId: required(1, string),
      poolId: required(2, string),
      lastTxid: required(3, int64),
      imageTxid: required(4, int64),
      /** The size of the edits that no image covers. */
      editBytes: required(5, int64),
    }),
  ),
  /** Finishes the open segment. The newest image and these segments then make up the namespace. */
  rollEditLog: method(
    Empty,
    message('CheckpointSources', { imageTxid: required(1, int64), segmentNames: repeated(2, string) }),
  ),
  /** A chunk of an image, its digest or a finished segment. A short chunk is the last. */
  readChunk: method(
    message('ReadChunkRequest', { name: required(1, string), offset: required(2, int64) }),
    message('ReadChunkResponse', { chunk: required(1, bytes) }),
  ),
  /** Chunks come in order. With the last one the NameNode checks the digest, and adopts the image. */
  uploadChunk: method(
    message('UploadChunkRequest', {
      poolId: required(1, string),
      txid: required(2, int64),
      digest: required(3, string),
      size: required(4, int64),
      offset: required(5, int64),
      chunk: required(6, bytes),
    }),
    Empty,
  ),
});
