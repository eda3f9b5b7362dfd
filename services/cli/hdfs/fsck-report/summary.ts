import type { FsckEntry } from '../../../hdfs/protocol/fsck-protocol.ts';
import { diagnose, isLost, sizeOf, type ClusterFacts } from './diagnosis.ts';

/** As Java prints a float: the fewest digits that tell it from its neighbours, and at least one decimal. */
function javaFloat(value: number): string {
  const float = Math.fround(value);
  let digits = 1;
  while (Math.fround(Number(float.toPrecision(digits))) !== float) digits++;
  const shortest = Number(float.toPrecision(digits));
  return Number.isInteger(shortest) ? shortest.toFixed(1) : String(shortest);
}

const shareOf = (part: number, whole: number): string =>
  whole > 0 ? `${part} (${javaFloat((part * 100) / whole)} %)` : `${part}`;
const when = (condition: number, ...lines: string[]): string[] => (condition > 0 ? lines : []);
const aside = (condition: number, text: string): string => (condition > 0 ? ` (${text})` : '');

/** Nothing in Tusker is erasure coded, but scripts expect the section. */
const ERASURE_CODED = `Erasure Coded Block Groups:
 Total size:\t0 B
 Total files:\t0
 Total block groups (validated):\t0
 Minimally erasure-coded block groups:\t0
 Over-erasure-coded block groups:\t0
 Under-erasure-coded block groups:\t0
 Unsatisfactory placement block groups:\t0
 Average block group size:\t0.0
 Missing block groups:\t\t0
 Corrupt block groups:\t\t0
 Missing internal blocks:\t0
 Blocks queued for replication:\t0`;

/** The totals at the end of a check. */
export class Summary {
  directories = 0;
  readonly checked = { files: 0, blocks: 0, bytes: 0 };
  private readonly skipped = { files: 0, blocks: 0, bytes: 0 };
  private readonly lost = { MISSING: { blocks: 0, bytes: 0 }, CORRUPT: { blocks: 0, bytes: 0 } };
  private readonly blocks = { minimal: 0, belowMinimum: 0, over: 0, under: 0, misplaced: 0 };
  private readonly replicas = { usable: 0, expected: 0, missing: 0, decommissioned: 0, decommissioning: 0 };
  private damagedFiles = 0;

  constructor(private readonly cluster: ClusterFacts) {}

  get status(): 'HEALTHY' | 'CORRUPT' {
    return this.damagedFiles > 0 ? 'CORRUPT' : 'HEALTHY';
  }

  /** An open file is counted, but not judged. */
  skip(file: FsckEntry): void {
    tally(this.skipped, file);
  }

  add(file: FsckEntry): void {
    tally(this.checked, file);
    if (file.blocks.some(isLost)) this.damagedFiles++;
    const { blocks, replicas } = this;
    for (const block of file.blocks.filter((each) => !each.underConstruction)) {
      const { live, usable, loss, isMisplaced, decommissioned, decommissioning } = diagnose(
        block,
        file,
        this.cluster,
      );
      replicas.usable += usable;
      replicas.expected += file.replication;
      replicas.decommissioned += decommissioned;
      replicas.decommissioning += decommissioning;
      blocks[usable < this.cluster.minReplication ? 'belowMinimum' : 'minimal']++;
      if (live > file.replication) blocks.over++;
      if (isMisplaced) blocks.misplaced++;
      if (loss) {
        this.lost[loss].blocks++;
        this.lost[loss].bytes += block.block.numBytes;
      } else if (usable < file.replication) {
        blocks.under++;
        replicas.missing += file.replication - usable;
      }
    }
  }

  toString(): string {
    const { checked, skipped, blocks, replicas, lost, cluster } = this;
    const ofBlocks = (count: number): string => shareOf(count, checked.blocks);
    return [
      `Status: ${this.status}`,
      ` Number of data-nodes:\t${cluster.liveNodeCount}`,
      ` Number of racks:\t\t${cluster.rackCount}`,
      ` Total dirs:\t\t\t${this.directories}`,
      ' Total symlinks:\t\t0\n',
      'Replicated Blocks:',
      ` Total size:\t${checked.bytes} B${aside(skipped.bytes, `Total open files size: ${skipped.bytes} B`)}`,
      ` Total files:\t${checked.files}${aside(skipped.files, `Files currently being written: ${skipped.files}`)}`,
      ` Total blocks (validated):\t${checked.blocks}` +
        aside(checked.blocks, `avg. block size ${Math.floor(checked.bytes / checked.blocks)} B`) +
        aside(skipped.blocks, `Total open file blocks (not validated): ${skipped.blocks}`),
      ...this.alarms(),
      ` Minimally replicated blocks:\t${ofBlocks(blocks.minimal)}`,
      ` Over-replicated blocks:\t${ofBlocks(blocks.over)}`,
      ` Under-replicated blocks:\t${ofBlocks(blocks.under)}`,
      ` Mis-replicated blocks:\t\t${ofBlocks(blocks.misplaced)}`,
      ` Default replication factor:\t${cluster.defaultReplication}`,
      ` Average block replication:\t${javaFloat(replicas.usable / (checked.blocks || 1))}`,
      ` Missing blocks:\t\t${lost.MISSING.blocks}`,
      ` Corrupt blocks:\t\t${lost.CORRUPT.blocks}`,
      ` Missing replicas:\t\t${shareOf(replicas.missing, replicas.usable && replicas.expected)}`,
      ...when(replicas.decommissioned, ` DecommissionedReplicas:\t${replicas.decommissioned}`),
      ...when(replicas.decommissioning, ` DecommissioningReplicas:\t${replicas.decommissioning}`),
      ' Blocks queued for replication:\t0\n',
      ERASURE_CODED,
    ].join('\n');
  }

  private alarms(): string[] {
    const { belowMinimum } = this.blocks;
    const { MISSING, CORRUPT } = this.lost;
    const lines = [
      ...when(
        belowMinimum,
        `UNDER MIN REPL'D BLOCKS:\t${shareOf(belowMinimum, this.checked.blocks)}`,
        `MINIMAL BLOCK REPLICATION:\t${this.cluster.minReplication}`,
      ),
      ...when(this.damagedFiles, `CORRUPT FILES:\t${this.damagedFiles}`),
      ...when(MISSING.blocks, `MISSING BLOCKS:\t${MISSING.blocks}`, `MISSING SIZE:\t\t${MISSING.bytes} B`),
      ...when(CORRUPT.blocks, `CORRUPT BLOCKS: \t${CORRUPT.blocks}`, `CORRUPT SIZE:\t\t${CORRUPT.bytes} B`),
    ];
    const stars = '*'.repeat(32);
    return when(lines.length, stars, ...lines, stars).map((line) => `  ${line}`);
  }
}

function tally(totals: Summary['checked'], file: FsckEntry): void {
  totals.files++;
  totals.blocks += file.blocks.length;
  totals.bytes += sizeOf(file.blocks);
}
