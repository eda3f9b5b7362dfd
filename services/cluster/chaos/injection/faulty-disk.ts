import type { Disk, DiskFile } from '../../../common/platform/disk.ts';

function noSpace(path: string): Promise<never> {
  const message = `ENOSPC: no space left on device (filled by tusker chaos), write '${path}'`;
  return Promise.reject(Object.assign(new Error(message), { code: 'ENOSPC' }));
}

/** While it is full, the disk has no room and refuses writes. Reads, renames and deletes still work. */
export function fillableDisk(disk: Disk, isFull: () => boolean): Disk {
  const fillable = (file: DiskFile, path: string): DiskFile => {
    const write = file.write.bind(file);
    file.write = (buffers, position) => (isFull() ? noSpace(path) : write(buffers, position));
    return file;
  };
  return {
    ...disk,
    open: async (path, mode) => fillable(await disk.open(path, mode), path),
    space: async (path) => ({ ...(await disk.space(path)), ...(isFull() && { available: 0 }) }),
  };
}
