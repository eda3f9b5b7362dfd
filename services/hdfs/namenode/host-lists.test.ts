import { expect, test } from 'vitest';
import { Configuration } from '../../common/config/configuration.ts';
import { readHostLists } from './host-lists.ts';

test('a topology script is refused, since ignoring it would put every node in one rack', async () => {
  const conf = new Configuration({ 'topology.script.file.name': 'racks.sh' });
  await expect(readHostLists({ conf })).rejects.toThrow('net.topology.table.file.name');
});
