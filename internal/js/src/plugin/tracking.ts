// Finds out which files a plugin's results depend on: its code, and whatever it reads for itself.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import { dirname, posix, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inProject } from '../../../../vite/protocol/producers.js';
import { type Read, readText, textFile } from './text';

const { readdirSync, readFileSync, statSync } = fs;
export const project = process.cwd();
const opened = new Set<string>();
const listed = new Set<string>();

/** Has a function of node:fs, in each of its three forms, tell of the file that it is called on. */
function watch(
  name: string,
  note: (file: string, options: unknown) => void,
  call = (read: Read, file: unknown, rest: unknown[]) => read(file, ...rest),
): void {
  for (const [owner, form] of [
    [fs, name],
    [fs, `${name}Sync`],
    [fs.promises, name],
  ] as const) {
    const functions = owner as unknown as Record<string, Read>;
    const original = functions[form];
    if (original === undefined) continue;
    const watched: Read = (file, ...rest) => {
      if (typeof file === 'string' || file instanceof URL)
        note(inProject(project, file instanceof URL ? fileURLToPath(file) : file) || '.', rest[0]);
      return call(original, file, rest);
    };
    functions[form] = Object.defineProperties(watched, Object.getOwnPropertyDescriptors(original)); // util.promisify reads some
  }
}

// Outside the project, libraries look at devices and at whatever lies above it on this machine.
const isInside = (file: string) => !/^(\.\.(\/|$)|[A-Za-z]:)/.test(file);

const writes = (flags: unknown) =>
  typeof flags === 'number' ? flags % 4 !== 0 : typeof flags === 'string' && /[wa]/.test(flags);

function noteListing(folder: string, options: unknown): void {
  if (!isInside(folder)) return;
  listed.add(`${folder}/*`);
  if (
    !(options as { recursive?: boolean })?.recursive ||
    !statSync(resolve(project, folder), { throwIfNoEntry: false })?.isDirectory()
  )
    return;
  for (const entry of readdirSync(resolve(project, folder), { withFileTypes: true })) {
    if (entry.isDirectory()) noteListing(posix.join(folder, entry.name), options);
  }
}

export function trackReads(): void {
  const noteRead = (file: string) => opened.add(file);
  watch('readFile', noteRead, (read, file, rest) =>
    textFile.test(String(file)) ? readText(read, file, rest) : read(file, ...rest),
  );
  watch('createReadStream', noteRead);
  watch('open', (file, flags) => isInside(file) && !writes(flags) && opened.add(file));
  for (const name of ['exists', 'access', 'stat', 'lstat'])
    watch(name, (file) => isInside(file) && opened.add(`${file}/`));
  for (const name of ['readdir', 'opendir']) watch(name, noteListing);
  syncBuiltinESMExports();
}

const isOwnShader = (file: string) => file.endsWith('.wgsl') && !file.includes('node_modules/');

/**
 * What was used since the last call, in the forms of `dependencies` in docs/plugins.md.
 * packcook follows the imports of the project's shaders, so a cooker that searches for them all need not depend on them all.
 */
export function takeReads(): string[] {
  const files = [...opened, ...listed];
  const searched = new Set(files.some(isOwnShader) ? listed : []);
  opened.clear();
  listed.clear();
  return files.filter(
    (file) =>
      !isOwnShader(file) && !searched.has(file) && !(file.endsWith('/') && searched.has(`${posix.dirname(file)}/*`)),
  );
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

/** What a file, a `name/` or a `folder/*` adds to an identity. It throws if there is no such thing. */
function contentOf(file: string): Buffer | string {
  const name = resolve(project, file);
  if (file.endsWith('/*')) return file + readdirSync(dirname(name)).sort().join('/');
  if (!file.endsWith('/')) return readFileSync(name);
  statSync(name);
  return file;
}

/** A digest of files that does not depend on where the project lies. */
export function identify(files: Map<string, string>): string {
  const digests = [...files].map(([file, digest]) => {
    try {
      return digest || createHash('sha256').update(contentOf(file)).digest('hex');
    } catch {
      return `no ${file}`;
    }
  });
  return createHash('sha256').update(digests.sort().join()).digest('hex');
}
