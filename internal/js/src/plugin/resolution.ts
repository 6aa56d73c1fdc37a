// Notes the files that decide where a module resolves to, whether or not it is found. The questions here cover those
// that Node's resolvers put, which do not pass through node:fs. Node keeps their answers for the life of the process.
import { realpathSync } from 'node:fs';
import Module, { isBuiltin } from 'node:module';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cannotRecord, type FileAsk, noteFile, statusOf, withoutNotes } from '../../../../vite/protocol/notes.js';

/** One attempt to resolve a module. */
export interface Resolution {
  /** A path, an npm package's name with any subpath, or a name from `imports`. */
  specifier: string;
  /** The folder of the module that asks. */
  folder: string;
  /** CommonJS tries endings and index files, and goes on to the next node_modules if a subpath is missing. */
  isCommonJS: boolean;
  /** The file that was found, or else why none was. */
  found?: string;
  error?: unknown;
}

/** These built-in modules are pure, or each impure thing in them is tracked. */
const KNOWN_BUILT_INS = new Set(
  `assert async_hooks buffer child_process console constants crypto dgram diagnostics_channel dns events fs http http2
  https module net os path perf_hooks process punycode querystring readline stream string_decoder timers tls tty url
  util worker_threads zlib`.split(/\s+/),
);

const ENDINGS = ['.js', '.json', '.node'];

const note = (ask: FileAsk, file: string) => noteFile(ask, file, { keptByNode: true });

export function noteBuiltIn(specifier: string): void {
  const [name = ''] = specifier.replace(/^node:/, '').split('/');
  if (!KNOWN_BUILT_INS.has(name)) cannotRecord(`imports node:${name}`);
}

/** Yields the folders in which an npm package is looked for, in order. */
function* searchPath({ folder, isCommonJS }: Resolution): Generator<string> {
  for (let at = folder; ; at = dirname(at)) {
    yield join(at, 'node_modules');
    if (at === dirname(at)) break;
  }
  if (isCommonJS) yield* Reflect.get(Module, 'globalPaths') as string[]; // NODE_PATH is among these.
}

const scopes = new Map<string, string | undefined>();

/** Notes the search for the package.json that governs a folder, and returns the folder that has it. */
function noteScope(folder: string): string | undefined {
  if (scopes.has(folder)) return scopes.get(folder);
  const manifest = join(folder, 'package.json');
  note('package', manifest);
  const isLast = folder === dirname(folder) || basename(folder) === 'node_modules';
  let scope: string | undefined;
  if (statusOf(manifest)) scope = folder;
  else if (!isLast) scope = noteScope(dirname(folder));
  scopes.set(folder, scope);
  return scope;
}

/** Notes all that a path may stand for. */
function notePath(path: string, { found, isCommonJS }: Resolution): void {
  if (path === found) return; // The note of the file's content covers it.
  note('target', path);
  if (!isCommonJS) return;
  for (const ending of ENDINGS) {
    if (path + ending === found) return;
    note('target', path + ending);
  }
  if (!statusOf(path)?.isDirectory()) return;
  note('package', join(path, 'package.json'));
  for (const ending of ENDINGS) note('target', join(path, `index${ending}`));
}

/** Notes the search for an npm package, through any links that pnpm or a workspace has made. */
function notePackage(resolution: Resolution): void {
  const { specifier, folder, found, isCommonJS } = resolution;
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  noteScope(folder); // An npm package may import itself by its name.
  for (const modules of searchPath(resolution)) {
    const installed = join(modules, name);
    note('target', installed);
    note('package', join(installed, 'package.json'));
    notePath(join(modules, specifier), resolution);
    if (!statusOf(installed)) continue;
    if (!isCommonJS || found?.startsWith(withoutNotes(() => realpathSync(installed)) + sep)) return;
  }
}

/** A name from `imports` may lead to another npm package, by a search that is not seen here. */
function noteImport({ specifier, folder, found }: Resolution): void {
  const scope = noteScope(folder);
  const inScope = scope !== undefined && found?.startsWith(scope + sep) ? found.slice(scope.length) : undefined;
  if (inScope === undefined || inScope.includes('node_modules')) cannotRecord(`imports ${specifier}`);
}

export function noteResolution(resolution: Resolution): void {
  const { specifier, folder, found, error } = resolution;
  if (isAbsolute(specifier) || /^\.\.?($|[/\\])/.test(specifier)) notePath(resolve(folder, specifier), resolution);
  else if (specifier.startsWith('#')) noteImport(resolution);
  else notePackage(resolution);

  if (found !== undefined) {
    note('content', found);
    if (/\.[jt]s$/.test(found)) noteScope(dirname(found)); // Its `type` says what kind of module this is.
    return;
  }
  // An npm package may be there, but lack the file that its `main` or its `exports` names.
  const [, missing] = /^Cannot find \w+ '([^']+)'/.exec((error as Error).message) ?? [];
  if (missing !== undefined && isAbsolute(missing)) notePath(missing, { ...resolution, isCommonJS: true });
}

/** Notes how an ES module's import has resolved: to a URL, or else with an error. */
export function noteImportOf(specifier: string, parentUrl: string | undefined, url?: string, error?: unknown): void {
  if (isBuiltin(url ?? specifier)) {
    noteBuiltIn(url ?? specifier);
    if (!specifier.startsWith('#')) return;
  }
  const isPath = /^(\.{0,2}\/|file:)/.test(specifier);
  if (!isPath && URL.canParse(specifier)) return; // A data: URL holds its own code, and Node fetches no other.
  const parent = parentUrl?.startsWith('file:') ? parentUrl : undefined;
  if (parent === undefined && !specifier.startsWith('file:')) return; // A data: URL can import only other URLs.
  noteResolution({
    specifier: isPath ? fileURLToPath(new URL(specifier, parent)) : specifier,
    folder: parent === undefined ? '' : dirname(fileURLToPath(parent)),
    isCommonJS: false,
    found: url?.startsWith('file:') ? fileURLToPath(url) : undefined,
    error,
  });
}
