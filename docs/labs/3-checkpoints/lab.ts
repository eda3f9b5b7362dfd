import type { Lab, Workbench } from 'tusker';

const NEWEST_IMAGE = `
  cd "$(hdfs getconf -confKey hadoop.tmp.dir)/dfs/name/current"
  hdfs oiv -p Delimited -i "$(ls fsimage_* | grep -v md5 | tail -1)"`;

const listsFinal = (bench: Workbench, table: string): boolean =>
  table.includes(`${bench.path('final.txt')}\t`);

export default {
  title: { en: 'Image, edits and checkpoints', zh: '镜像、编辑日志与检查点' },
  setUp: (bench) => bench.put('draft.txt', 'The NameNode writes a change down before it answers.\n'),
  restore: (bench) => bench.shell('hdfs dfsadmin -safemode leave'),
  checks: [
    {
      id: 'rename',
      title: { en: 'draft.txt has become final.txt', zh: 'draft.txt 已改名为 final.txt' },
      hint: { en: 'Use "hadoop fs -mv", outside safe mode.', zh: '在安全模式之外执行 "hadoop fs -mv"。' },
      verify: async (bench) =>
        (await bench.read('final.txt')) !== '' && !(await bench.fs.status(bench.path('draft.txt'))),
    },
    {
      id: 'edit',
      title: { en: 'You found the rename in the edit log', zh: '在编辑日志中找到了这次改名' },
      hint: {
        en: 'Dump the segment that -rollEdits closed into edits.xml, and give the TXID of your OP_RENAME.',
        zh: '把 -rollEdits 刚关闭的日志段导出到 edits.xml，并填写你那条 OP_RENAME 的 TXID。',
      },
      verify(bench) {
        const marks = ['OP_RENAME', `<TXID>${bench.answer('rename-txid')}<`, bench.path('final.txt')];
        const records = bench.readLocal('edits.xml').split('<RECORD>');
        return records.some((record) => marks.every((mark) => record.includes(mark)));
      },
    },
    {
      id: 'checkpoint',
      title: { en: "The NameNode's newest image has final.txt", zh: 'NameNode 最新的镜像中有 final.txt' },
      hint: {
        en: 'After the rename: -safemode enter, -saveNamespace, -safemode leave.',
        zh: '改名之后依次执行 -safemode enter、-saveNamespace、-safemode leave。',
      },
      verify: async (bench) =>
        (await bench.read('final.txt')) !== '' && listsFinal(bench, await bench.shell(NEWEST_IMAGE)),
    },
    {
      id: 'dump',
      title: { en: 'You dumped that image, and left safe mode', zh: '导出了该镜像，并已退出安全模式' },
      hint: {
        en: 'Write image.tsv with "hdfs oiv -p Delimited", and run "hdfs dfsadmin -safemode leave".',
        zh: '用 "hdfs oiv -p Delimited" 生成 image.tsv，并执行 "hdfs dfsadmin -safemode leave"。',
      },
      verify: async (bench) =>
        listsFinal(bench, bench.readLocal('image.tsv')) &&
        (await bench.shell('hdfs dfsadmin -safemode get')).includes('OFF'),
    },
  ],
} satisfies Lab;
