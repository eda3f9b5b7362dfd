/** An error that crosses the wire as a Java class name, which stock clients compare exactly. */
export class HadoopError extends Error {
  constructor(
    readonly className: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = className.slice(className.lastIndexOf('.') + 1);
  }
}

/** Makes errors of one Java class, and recognises them whether they arose here or on a peer. */
export interface ErrorKind {
  (message: string, options?: ErrorOptions): HadoopError;
  is(error: unknown): boolean;
}

export function errorKind(className: string): ErrorKind {
  const make = (message: string, options?: ErrorOptions): HadoopError =>
    new HadoopError(className, message, options);
  return Object.assign(make, {
    is: (error: unknown) => error instanceof HadoopError && error.className === className,
  });
}

export const ioError = errorKind('java.io.IOException');
export const endOfFile = errorKind('java.io.EOFException');
export const fileNotFound = errorKind('java.io.FileNotFoundException');
export const connectFailed = errorKind('java.net.ConnectException');
export const bindFailed = errorKind('java.net.BindException');
export const timedOut = errorKind('java.net.SocketTimeoutException');
export const illegalArgument = errorKind('org.apache.hadoop.HadoopIllegalArgumentException');
export const unsupported = errorKind('java.lang.UnsupportedOperationException');
export const accessDenied = errorKind('org.apache.hadoop.security.AccessControlException');
export const checksumMismatch = errorKind('org.apache.hadoop.fs.ChecksumException');
export const fileAlreadyExists = errorKind('org.apache.hadoop.fs.FileAlreadyExistsException');
export const invalidPath = errorKind('org.apache.hadoop.fs.InvalidPathException');
export const parentNotDirectory = errorKind('org.apache.hadoop.fs.ParentNotDirectoryException');
export const directoryNotEmpty = errorKind('org.apache.hadoop.fs.PathIsNotEmptyDirectoryException');

export function toError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

export function messageOf(thrown: unknown): string {
  return toError(thrown).message;
}

/** The operating system's code for an error, such as `ENOENT`. */
export function systemCodeOf(thrown: unknown): string | undefined {
  return (thrown as NodeJS.ErrnoException | undefined)?.code;
}
