import { crc32 } from 'node:zlib';

/** An uncompressed zip file, whose names are not checked. */
export function zipOf(files) {
  const numbers = (...fields) =>
    Buffer.concat(fields.map(([width, value]) => Buffer.from(Uint32Array.of(value).buffer, 0, width)));
  const bodies = [];
  const directory = [];
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const sizes = [
      [4, crc32(data)],
      [4, data.length],
      [4, data.length],
      [2, name.length],
      [2, 0],
    ];
    const shared = numbers([2, 10], [4, 0], [4, 0], ...sizes);
    const offset = Buffer.concat(bodies).length;
    bodies.push(numbers([4, 0x04034b50]), shared, name, data);
    directory.push(numbers([4, 0x02014b50], [2, 10]), shared, Buffer.alloc(10), numbers([4, offset]), name);
  }
  const count = Object.keys(files).length;
  const [body, index] = [Buffer.concat(bodies), Buffer.concat(directory)];
  const end = numbers(
    [4, 0x06054b50],
    [4, 0],
    [2, count],
    [2, count],
    [4, index.length],
    [4, body.length],
    [2, 0],
  );
  return Buffer.concat([body, index, end]);
}
