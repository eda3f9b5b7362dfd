/** Hadoop names a storage directory by a path or a `file:` URI, perhaps behind a storage type such as `[SSD]`. */
export function storagePath(location: string): string {
  return location.replace(/^\[\w+\]\s*/, '').replace(/^file:(\/\/)?/, '');
}
