// Finds out which files a plugin's results depend on: its code, and whatever it reads for itself.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inProject } from '../../../vite/protocol/producers.js';

const { readFileSync } = fs;
export const project = process.cwd();
let opened = new Set<string>();

/** The same list as isText in cook/source. */
const textFile = /\.(json|gltf|wgsl|[mc]?[jt]s|[jt]sx|ies|txt)$/i;
const byteOrders: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Text counts in the key as UTF-8 with no byte order mark and LF line ends, so that is how a plugin must see it. */
function asInTheKey(stored: Buffer): Buffer {
  const order = byteOrders[stored.toString('hex', 0, 2)];
  const bytes = order ? Buffer.from(new TextDecoder(order).decode(stored)) : stored;
  if (bytes.includes(0)) return stored;
  const text = bytes.toString('latin1').replace(/^\xEF\xBB\xBF/, '');
  return Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1');
}

type Read = (...args: unknown[]) => unknown;

/** Calls any of the three forms of readFile, for a text file. */
function readText(read: Read, file: unknown, rest: unknown[]): unknown {
  const callback = rest.find((argument) => typeof argument === 'function') as Read | undefined;
  const options = (typeof rest[0] === 'string' ? { encoding: rest[0] } : { ...(rest[0] as object) }) as { encoding?: BufferEncoding };
  const convert = (stored: Buffer) => (options.encoding ? asInTheKey(stored).toString(options.encoding) : asInTheKey(stored));
  const asBytes = { ...options, encoding: null };
  if (callback) return read(file, asBytes, (error: unknown, stored: Buffer) => (error ? callback(error) : callback(null, convert(stored))));
  const stored = read(file, asBytes);
  return stored instanceof Promise ? stored.then(convert) : convert(stored as Buffer);
}

export function trackReads(): void {
  const note = (owner: object, name: string) => {
    const functions = owner as Record<string, Read>;
    const original = functions[name] as Read;
    functions[name] = (file, ...rest) => {
      if (typeof file === 'string' || file instanceof URL) opened.add(inProject(project, file instanceof URL ? fileURLToPath(file) : file));
      return name !== 'createReadStream' && textFile.test(String(file)) ? readText(original, file, rest) : original(file, ...rest);
    };
  };
  for (const name of ['readFileSync', 'readFile', 'createReadStream']) note(fs, name);
  note(fs.promises, 'readFile');
  syncBuiltinESMExports();
}

/** The files that were read since the last call. */
export function takeReads(): string[] {
  const files = [...opened];
  opened = new Set();
  return files;
}

/** The modules that are loaded, with the digest that the engine took of each as it compiled it. */
export function loadedModules(): Map<string, string> {
  const modules = new Map<string, string>();
  for (const file of Object.keys(createRequire(`${project}/`).cache)) modules.set(inProject(project, file), '');
  const session = new Session();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => {
    if (params.url.startsWith('file:')) modules.set(inProject(project, fileURLToPath(params.url)), params.hash);
  });
  session.post('Debugger.enable'); // lists every script, at once
  session.disconnect();
  return modules;
}

/** A digest of files that does not depend on where the project lies. */
export function identify(files: Map<string, string>): string {
  const digests = [...files].map(([file, digest]) => {
    try {
      return (
        digest ||
        createHash('sha256')
          .update(readFileSync(resolve(project, file)))
          .digest('hex')
      );
    } catch {
      return `no ${file}`;
    }
  });
  return createHash('sha256').update(digests.sort().join()).digest('hex');
}
