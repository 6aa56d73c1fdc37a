// Gives a plugin its text files as they count in the key.

/** The same list as isText in internal/engine/source. */
export const textFile = /\.(json|gltf|wgsl|[mc]?[jt]s|[jt]sx|ies|txt)$/i;
const byteOrders: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Text counts in the key as UTF-8 with no byte order mark and LF line ends, so that is how a plugin must see it. */
function asInTheKey(stored: Buffer): Buffer {
  const order = byteOrders[stored.toString('hex', 0, 2)];
  const bytes = order ? Buffer.from(new TextDecoder(order).decode(stored)) : stored;
  if (bytes.includes(0)) return stored;
  const text = bytes.toString('latin1').replace(/^\xEF\xBB\xBF/, '');
  return Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1');
}

export type Read = (...args: unknown[]) => unknown;

/** Calls any of the three forms of readFile, for a text file. */
export function readText(read: Read, file: unknown, rest: unknown[]): unknown {
  const callback = rest.find((argument) => typeof argument === 'function') as Read | undefined;
  const options = (typeof rest[0] === 'string' ? { encoding: rest[0] } : { ...(rest[0] as object) }) as {
    encoding?: BufferEncoding;
  };
  const convert = (stored: Buffer) =>
    options.encoding ? asInTheKey(stored).toString(options.encoding) : asInTheKey(stored);
  const asBytes = { ...options, encoding: null };
  if (callback)
    return read(file, asBytes, (error: unknown, stored: Buffer) =>
      error ? callback(error) : callback(null, convert(stored)),
    );
  const stored = read(file, asBytes);
  return stored instanceof Promise ? stored.then(convert) : convert(stored as Buffer);
}
