import snappyjs from 'snappyjs';
import { blockFramed } from './block-framing.ts';

export const snappy = blockFramed({ compress: snappyjs.compress, decompress: snappyjs.uncompress });
