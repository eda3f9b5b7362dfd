const notTests = '\\.test\\.ts$|/test-support/';

/** Each layer may import only the layers listed beside it. */
const layers = {
  common: [],
  hdfs: ['common'],
  yarn: ['common'],
  mapreduce: ['common', 'yarn'],
  cluster: ['common', 'hdfs', 'yarn', 'mapreduce'],
  console: ['common', 'hdfs', 'yarn', 'mapreduce'],
};

const daemons = 'hdfs/namenode|hdfs/datanode|yarn/resourcemanager|yarn/nodemanager';

module.exports = {
  forbidden: [
    ...Object.entries(layers).map(([layer, below]) => ({
      name: `${layer}-imports-downwards`,
      severity: 'error',
      from: { path: `^services/${layer}/`, pathNot: `${notTests}|^services/mapreduce/examples/` },
      to: { path: '^services/', pathNot: `^services/(${[layer, ...below].join('|')})/` },
    })),
    {
      name: 'daemons-meet-only-through-protocols',
      severity: 'error',
      from: { path: `^services/(${daemons})/`, pathNot: notTests },
      to: { path: `^services/(${daemons})/`, pathNot: '^services/$1/' },
    },
    {
      name: 'examples-use-the-public-api',
      severity: 'error',
      from: { path: '^services/mapreduce/examples/', pathNot: notTests },
      to: { path: '^services/', pathNot: '^services/(index\\.ts|mapreduce/examples/)' },
    },
    {
      name: 'one-module-wraps-protobufjs',
      severity: 'error',
      from: { pathNot: `^services/common/protobuf/|${notTests}` },
      to: { path: 'node_modules/protobufjs/' },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
  },
};
