/** Seeded sequences of shell commands. `LOCAL` stands for a local folder, and `HDFS` for the cluster's URI. */
import { randomInt, seededRandom } from '../../../services/common/platform/random.ts';

export const BLOCK_SIZE = 4096;
export const USERS = ['alice', 'bob'];

const text = (length) =>
  Array.from({ length }, (_, index) =>
    index % 61 === 60 ? '\n' : 'abcdefghijklmnopqrstuvw'[index % 23],
  ).join('');

export const LOCAL_FILES = {
  empty: '',
  small: 'héllo 世界\r\n',
  medium: text(1500),
  block: text(BLOCK_SIZE),
  large: text(2 * BLOCK_SIZE + 700),
  'tree/a': 'a\n',
  'tree/.hidden': 'h\n',
  'tree/sub/b.txt': text(600),
};

const NAMES = ['a', 'b', 'B', 'c.txt', 'd.txt', 'a b', 'a-1', '数据', '_x', '.y', 'p%20q', 'k=v'];
const GLOBS = ['*', '?', '*.txt', '[a-c]*', '{a,b}', '[^a]*', '*/*', 'zz*'];
const MODES = [
  '755',
  '700',
  '777',
  '644',
  '1777',
  '400',
  'u+x',
  'go-rx',
  'a+rX',
  'g=w,o=r',
  '+t',
  '9',
  'u+q',
];

export function commandSequence(seed, length) {
  const random = seededRandom(seed);
  const pick = (choices) => choices[randomInt(random, choices.length)];
  const chance = (percent) => randomInt(random, 100) < percent;
  const some = (...flags) => flags.filter(() => chance(30));

  // A hopeful guess at what exists. Wrong guesses make the commands that fail.
  let files = [];
  let directories = ['/lab', '/user/alice'];
  const recent = (paths) => pick(paths.slice(-8));
  const spelled = (path) => {
    if (chance(85)) return path;
    return pick([`HDFS${path}`, `hdfs://${path}`, `${path}/`, `/lab/..${path}`, `../..${path}`]);
  };
  const fresh = () => {
    const path = `${pick(directories)}/${pick(NAMES)}`;
    return [...files, ...directories].includes(path) && chance(80) ? fresh() : path;
  };
  const noting = (paths, path = fresh()) => (paths.push(path), chance(95) ? path : spelled(path));
  const directory = () => spelled(pick(directories));
  const file = () => spelled(files.length > 0 && chance(90) ? recent(files) : fresh());
  const glob = () => `${pick(directories)}/${pick(GLOBS)}`;
  const any = () =>
    pick([file, file, file, directory, directory, glob, fresh, () => pick([...NAMES, '.'])])();
  const several = () => (chance(75) ? [any()] : [any(), any()]);
  const fileOrAny = () => (chance(75) ? [file()] : several());
  const local = () => `LOCAL/${pick(['empty', 'small', 'medium', 'block', 'large'])}`;
  const doomed = () => {
    const path = recent([...directories.slice(2), ...files]) ?? fresh();
    const survives = (other) => !`${other}/`.startsWith(`${path}/`);
    files = files.filter(survives);
    directories = directories.filter(survives);
    return chance(15) ? glob() : spelled(path);
  };
  const concat = () => {
    const parts = ['p0', 'p1', 'p2'].map((name) => `/lab/${name}`);
    return [
      ...parts.map((part) => ['-put', '-f', local(), part]),
      ['-concat', ...parts],
      ['-checksum', noting(files, parts[0])],
    ];
  };

  const makers = [
    [5, () => ['-mkdir', ...some('-p'), noting(directories)]],
    [2, () => ['-mkdir', ...some('-p'), `${fresh()}/${pick(NAMES)}`, any()]],
    [10, () => ['-put', ...some('-f'), ...(chance(10) ? ['-d'] : []), local(), noting(files)]],
    [
      2,
      () => ['-copyFromLocal', ...some('-f'), local(), pick([local(), 'LOCAL/missing', 'LOCAL/tree']), any()],
    ],
    [2, () => ['-put', ...some('-f'), 'LOCAL/tree', noting(directories)]],
    [1, () => ['-put', '-', noting(files)]],
    // Apache's client breaks when an append runs over the end of a block as small as these.
    [3, () => ['-appendToFile', ...pick([['-n', local()], ['LOCAL/small'], ['-']]), file()]],
    [4, () => ['-cp', ...some('-f', '-p'), ...several(), pick([directory, () => noting(files)])()]],
    [4, () => ['-mv', doomed(), pick([directory, file, () => noting(files)])()]],
    [3, () => ['-get', any(), pick(['LOCAL/out', 'LOCAL/out/copy', 'LOCAL/out/no/where'])]],
    [2, () => ['-getmerge', ...some('-nl', '-skip-empty-file'), directory(), 'LOCAL/out/merged']],
    [5, () => ['-ls', ...some('-h', '-d', '-C', '-q', '-r', '-S'), ...several()]],
    [2, () => ['-ls', '-R', ...some('-h', '-C'), any()]],
    [1, () => [pick(['-lsr', '-dus']), any()]],
    [5, () => [pick(['-cat', '-text', '-checksum']), ...fileOrAny()]],
    [2, () => [pick(['-head', '-tail']), file()]],
    [3, () => ['-du', ...some('-s', '-h', '-v'), ...several()]],
    [3, () => ['-count', ...some('-q', '-u', '-h', '-v'), ...several()]],
    [2, () => ['-stat', '%n|%F|%b|%o|%r|%u|%g|%a|%A|%%|%z', ...several()]],
    [3, () => ['-test', pick(['-e', '-d', '-f', '-s', '-z', '-r', '-w']), any()]],
    [
      2,
      () => [
        '-find',
        any(),
        ...pick([
          [],
          ['-name', '*.txt'],
          ['-iname', 'b*', '-print0'],
          ['-print', '-a', '-name', 'a'],
          ['-nope'],
        ]),
      ],
    ],
    [2, () => [pick(['-touchz', '-touch']), pick([file, () => noting(files)])()]],
    [
      1,
      (path = file()) => [
        ['-touch', '-t', '20200102:030405', path],
        ['-stat', '%y %Y', path],
      ],
    ],
    [3, () => ['-chmod', ...some('-R'), pick(MODES), any()]],
    [2, () => ['-chown', ...some('-R'), pick(['alice', 'bob', 'bob:staff', ':staff', ':', 'a b']), any()]],
    [1, () => ['-chgrp', ...some('-R'), 'staff', any()]],
    [1, () => ['-getfacl', ...some('-R'), any()]],
    [2, () => ['-setrep', pick(['1', '2', '3', '0']), any()]],
    [1, () => ['-truncate', '-w', pick(['0', '0', `${BLOCK_SIZE}`, '99999']), file()]],
    [1, concat],
    [4, () => ['-rm', ...some('-f', '-r', '-R', '-skipTrash'), doomed()]],
    [1, () => ['-rmr', doomed()]],
    [1, () => ['-rmdir', ...some('--ignore-fail-on-non-empty'), pick([file, fresh, doomed])()]],
    [
      1,
      () =>
        pick([
          ['-ls', '-z'],
          ['-mv', any()],
          ['-nope'],
          ['-test', any()],
          ['-tail', any(), any()],
          ['-ls', ''],
        ]),
    ],
  ].flatMap(([weight, make]) => Array(weight).fill(make));

  const mainUser = seed % 3 === 0 ? undefined : 'alice';
  const steps = [];
  while (steps.length < length) {
    const made = pick(makers)();
    const user = chance(88) ? mainUser : pick([undefined, ...USERS]);
    for (const args of Array.isArray(made[0]) ? made : [made])
      steps.push({ args, user, input: 'from stdin\n' });
  }
  return steps;
}

/** Each line is the tool, after `USER:` for anyone but the superuser, and its arguments. */
export const ADMINISTRATION = `
  fs -mkdir /lab/names /lab/space
  dfsadmin -setQuota 2 /lab/names
  fs -touchz /lab/names/a /lab/names/b
  fs -count -q -v /lab/names
  dfsadmin -clrQuota /lab/names
  fs -touchz /lab/names/b
  dfsadmin -setSpaceQuota 9k /lab/space
  fs -put LOCAL/medium /lab/space/fits
  fs -put LOCAL/medium /lab/space/too-much
  fs -count -q -h /lab/space
  dfsadmin -clrSpaceQuota /lab/space
  dfsadmin -setQuota 5 /lab/space/fits
  dfsadmin -setQuota 5 /lab/none
  alice:dfsadmin -setQuota 5 /lab/space
  alice:dfsadmin -safemode enter
  dfsadmin -saveNamespace
  dfsadmin -safemode enter
  dfsadmin -safemode get
  fs -mkdir /lab/frozen
  fs -cat /lab/space/fits
  dfsadmin -saveNamespace
  dfsadmin -safemode leave
  dfsadmin -safemode wait
  dfsadmin -refreshNodes
  dfsadmin -listOpenFiles
  alice:fs -put LOCAL/small doomed
  alice:fs -rm doomed
  alice:fs -ls -R .Trash
  alice:fs -expunge
  alice:fs -ls -R .Trash
  alice:fs -expunge -immediate
  alice:fs -ls -R .Trash`
  .trim()
  .split(/\n\s*/)
  .map((line) => {
    const [who, ...args] = line.split(' ');
    const [tool, user] = who.split(':').reverse();
    return { tool, user, args };
  });
