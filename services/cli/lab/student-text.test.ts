import { expect, test } from 'vitest';
import { decodeText, firstDifference, parseAnswers } from './student-text.ts';

const ANSWERS =
  '\ufeff# 有几个？ blocks = 9\r\n\r\nblocks＝３  # 三个\r\n  node : user1.storm\r\nblank =\r\n';

test.each([
  ['UTF-8', Buffer.from(ANSWERS)],
  ['UTF-16LE', Buffer.from(ANSWERS, 'utf16le')],
  ['UTF-16BE', Buffer.from(ANSWERS, 'utf16le').swap16()],
])('reads answers saved as %s, with CRLF and full-width signs', (_name, bytes) => {
  expect(Object.fromEntries(parseAnswers(decodeText(bytes)))).toEqual({
    blocks: '3',
    node: 'user1.storm',
    blank: '',
  });
});

test('compares output in any order, and counts repeated lines', () => {
  expect(firstDifference(['b', 'a', 'a'], ['a', 'a', 'b'])).toBeUndefined();
  expect(firstDifference(['a', 'a'], ['a']).en).toBe('has a wrong or extra line: "a"');
  expect(firstDifference(['a'], ['a', 'b\t1']).en).toBe('lacks the line "b\\t1"');
});
