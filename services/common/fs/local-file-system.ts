import { unsupported } from '../errors.ts';
import type { FileSystemOpener } from './file-systems.ts';

export const openLocal: FileSystemOpener = () =>
  Promise.reject(unsupported('This file system is not built yet'));
