import type { Request } from 'express';
import { errorKind } from '../../common/errors.ts';
import { absolutePath } from '../../common/fs/path.ts';

export const WEBHDFS_PREFIX = '/webhdfs/v1';

/** Whom Hadoop takes a caller for when the request names no user. */
const ANONYMOUS_USER = 'dr.who';

export const badParameter = errorKind('java.lang.IllegalArgumentException');

/** The path and parameters of one WebHDFS call. Parameter names, and the operation's, ignore case. */
export class WebHdfsRequest {
  readonly path: string;
  readonly parameters = new URLSearchParams();

  constructor(readonly http: Request) {
    try {
      this.path = absolutePath('/', decodeURIComponent(http.path));
    } catch {
      throw badParameter(`The path ${http.path} is not percent-encoded UTF-8`);
    }
    const query = /\?(.*)/s.exec(http.url)?.[1];
    for (const [name, value] of new URLSearchParams(query)) this.parameters.set(name.toLowerCase(), value);
  }

  get user(): string {
    return this.text('doas') ?? this.text('user.name') ?? ANONYMOUS_USER;
  }

  /** The entry for this request's method and `op`. */
  choose<Operation>(operations: Readonly<Record<string, Readonly<Record<string, Operation>>>>): Operation {
    const name = this.requiredText('op').toUpperCase();
    const offered = operations[this.http.method] ?? {};
    if (Object.hasOwn(offered, name)) return offered[name];
    throw this.invalid('op', `one of ${Object.keys(offered).join(', ')} for HTTP ${this.http.method}`);
  }

  text(name: string): string | undefined {
    return this.parameters.get(name) || undefined;
  }

  requiredText(name: string): string {
    const text = this.text(name);
    if (text === undefined) throw badParameter(`The webhdfs parameter "${name}" is missing`);
    return text;
  }

  list(name: string): string[] {
    return this.text(name)?.split(',') ?? [];
  }

  flag(name: string, fallback = false): boolean {
    const text = this.matching(name, /^(true|false)$/i, 'true or false');
    return text === undefined ? fallback : text.toLowerCase() === 'true';
  }

  integer(name: string, least = 0): number | undefined {
    const text = this.matching(name, /^-?\d+$/, 'a whole number');
    if (text !== undefined && Number(text) < least) throw this.invalid(name, `at least ${least}`);
    return text === undefined ? undefined : Number(text);
  }

  permission(): number | undefined {
    const text = this.matching('permission', /^0*1?[0-7]{1,3}$/, 'an octal mode up to 1777');
    return text === undefined ? undefined : parseInt(text, 8);
  }

  /** Stock clients write an absent value as `null`. */
  private matching(name: string, form: RegExp, expected: string): string | undefined {
    const text = this.text(name);
    if (text === undefined || text === 'null') return undefined;
    if (!form.test(text)) throw this.invalid(name, expected);
    return text;
  }

  private invalid(name: string, expected: string): Error {
    return badParameter(
      `Invalid value for webhdfs parameter "${name}": "${this.text(name)}" is not ${expected}`,
    );
  }
}
