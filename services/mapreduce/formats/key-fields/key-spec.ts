import { illegalArgument } from '../../../common/errors.ts';

/** One `-kF[.C][nr][,F[.C][nr]]` of Unix sort. Fields and characters count from 1. */
export interface KeySpec {
  readonly startField: number;
  readonly startCharacter: number;
  /** 0 for the end of the key. */
  readonly endField: number;
  /** 0 for the end of the field. */
  readonly endCharacter: number;
  readonly numeric: boolean;
  readonly reverse: boolean;
}

const KEY_OPTION = /^-k([1-9]\d*)(?:\.([1-9]\d*))?([nr]*)(?:,(\d+)(?:\.(\d+))?([nr]*))?$/;
const GLOBAL_OPTION = /^-[nr]+$/;

/** Parses options such as `-k2,2nr -k1,1`. A bare `-n` or `-r` applies to each key that has no flags. */
export function parseKeySpecs(options: string): KeySpec[] {
  const words = options.replace(/-k\s+/g, '-k').match(/\S+/g) ?? [];
  const globalFlags = words.filter((word) => GLOBAL_OPTION.test(word)).join('');
  const keys = words.filter((word) => !GLOBAL_OPTION.test(word));
  if (keys.length === 0 && globalFlags) keys.push('-k1');
  return keys.map((word) => {
    const match = KEY_OPTION.exec(word);
    if (!match) {
      throw illegalArgument(
        `Bad key option "${word}": expected -n, -r or -kF[.C][nr][,F[.C][nr]], as in -k2,2nr`,
      );
    }
    const [, startField, startCharacter = 1, startFlags, endField = 0, endCharacter = 0, endFlags = ''] =
      match;
    const flags = startFlags + endFlags || globalFlags;
    return {
      startField: Number(startField),
      startCharacter: Number(startCharacter),
      endField: Number(endField),
      endCharacter: Number(endCharacter),
      numeric: flags.includes('n'),
      reverse: flags.includes('r'),
    };
  });
}
