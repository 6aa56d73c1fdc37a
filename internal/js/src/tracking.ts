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

/** A shader counts in the key with no byte order mark and LF line ends, so that is how a plugin must see it. */
function asInTheKey(content: unknown): unknown {
  if (content instanceof Promise) return content.then(asInTheKey);
  if (Buffer.isBuffer(content)) return Buffer.from(asInTheKey(content.toString()) as string);
  return typeof content === 'string' ? content.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n') : content;
}

export function trackReads(): void {
  const note = (owner: object, name: string) => {
    const functions = owner as Record<string, (...args: unknown[]) => unknown>;
    const original = functions[name];
    functions[name] = (...args) => {
      const [file] = args;
      if (typeof file === 'string' || file instanceof URL) opened.add(inProject(project, file instanceof URL ? fileURLToPath(file) : file));
      const content = original?.(...args);
      return /\.wgsl$/i.test(String(file)) ? asInTheKey(content) : content;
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
