// Node's own modules as a script has them under the Node executor. They may compute, and read files through packcook,
// which puts those in the cache key. They may do nothing else.
import { createRequire } from 'node:module';
import type { Frame } from '../../../../vite/protocol/wire.js';

/** Asks packcook for a file, and returns nothing if there is none. */
export type ReadFile = (path: string) => Uint8Array | undefined;

type ReadOptions = BufferEncoding | { encoding?: BufferEncoding };

const require = createRequire(`${process.cwd()}/`);

/** Any member that is not allowed throws when it is called, so that a library can still import it. */
function restricted(name: string, allowed: Frame = {}): Frame {
  const members: Frame = {};
  for (const member of Object.keys(require(`node:${name}`))) {
    members[member] = function denied(): never {
      throw new Error(`node:${name} ${member} is denied: a script may only read files of its project and its packages`);
    };
  }
  return { ...members, ...allowed };
}

function fileSystem(read: ReadFile): Frame {
  function readFileSync(file: string | URL, options?: ReadOptions): string | Buffer {
    const data = read(String(file));
    if (data === undefined) throw Object.assign(new Error(`ENOENT: no such file, open '${file}'`), { code: 'ENOENT' });
    const encoding = typeof options === 'string' ? options : options?.encoding;
    return encoding ? Buffer.from(data).toString(encoding) : Buffer.from(data);
  }
  const readFile = async (file: string | URL, options?: ReadOptions) => readFileSync(file, options);
  const existsSync = (file: string | URL) => read(String(file)) !== undefined;
  return restricted('fs', { readFileSync, existsSync, promises: restricted('fs/promises', { readFile }) });
}

/** Returns the module that a script imports as `node:name`. */
export function builtinModule(name: string, read: ReadFile): unknown {
  switch (name) {
    case 'fs':
      return fileSystem(read);
    case 'fs/promises':
      return fileSystem(read).promises;
    case 'crypto': {
      const { createHash, createHmac } = require('node:crypto');
      return restricted(name, { createHash, createHmac });
    }
    case 'path':
      return require('node:path').posix;
    case 'assert':
    case 'buffer':
    case 'events':
    case 'url':
    case 'util':
      return require(`node:${name}`);
    default:
      return restricted(name);
  }
}
