import { basename } from 'node:path';
import { ioError } from '../../common/errors.ts';
import type { Edit } from '../../hdfs/namenode/namespace/edits.ts';
import { segmentsAmong } from '../../hdfs/namenode/storage/file-names.ts';
import { readBatches, scanSegment } from '../../hdfs/namenode/storage/segment.ts';
import type { Command } from '../command.ts';
import { readViewerRequest, XML_DECLARATION, xmlElements } from './offline-viewer.ts';

type Records = Iterable<{ txid: number; edit: Edit }>;
type FieldValue = string | number | boolean | string[] | undefined;

const USAGE = `Usage: hdfs oev -i EDITS_FILE [-o OUTPUT_FILE] [-p xml|stats]
Prints a segment of the NameNode's edit log. The NameNode need not be running.`;

function* recordsOf(intact: Buffer): Records {
  for (const { firstTxid, edits } of readBatches(intact)) {
    for (const [i, edit] of edits.entries()) yield { txid: firstTxid + i, edit };
  }
}

/** Hadoop's tags: `rpcCallId` is RPC_CALLID. */
const tagOf = (field: string): string => field.toUpperCase().replace(/^(RPC|CLIENT(?=NAME|MACHINE))/, '$1_');

function* xml(records: Records): Iterable<string> {
  yield* [XML_DECLARATION, '<EDITS>'];
  for (const { txid, edit } of records) {
    const { op, ...fields } = edit;
    yield `  <RECORD>\n    ${xmlElements({ OPCODE: op })}\n    <DATA>`;
    for (const [field, value] of Object.entries<FieldValue>({ txid, ...fields })) {
      for (const item of [value ?? []].flat()) yield `      ${xmlElements({ [tagOf(field)]: item })}`;
    }
    yield '    </DATA>\n  </RECORD>';
  }
  yield '</EDITS>';
}

function* stats(records: Records): Iterable<string> {
  const counts = new Map<string, number>();
  for (const { edit } of records) counts.set(edit.op, (counts.get(edit.op) ?? 0) + 1);
  for (const [op, count] of counts) yield `    ${op.padEnd(30)} : ${count}`;
}

export const command: Command = async (args, { stdout }) => {
  const request = await readViewerRequest({ usage: USAGE, processors: { xml, stats } }, args, stdout);
  if (!request) return 0;
  const { inputPath, input, processor } = request;
  const { intact, lastTxid, hasDebris, resumesAtTxid } = scanSegment(input);
  if (intact.length === 0 && hasDebris && resumesAtTxid === undefined) {
    throw ioError(`${inputPath} is not a segment of a Tusker edit log`);
  }
  await request.print(processor(recordsOf(intact)));
  const namedTxid = segmentsAmong([basename(inputPath)]).at(0)?.lastTxid ?? 0;
  if (hasDebris || lastTxid < namedTxid) {
    throw ioError(
      `${inputPath} is damaged or cut off at offset ${intact.length}: only the edits before that are shown`,
    );
  }
  return 0;
};
