import { unsupported } from '../../common/errors.ts';
import type { FileSystemOpener } from '../../common/fs/file-systems.ts';

export const openHdfs: FileSystemOpener = () =>
  Promise.reject(unsupported('This file system is not built yet'));
