// Notes each module as it resolves, through `import` and through `require`.
import Module, { isBuiltin } from 'node:module';
import { dirname, resolve } from 'node:path';
import { isModuleNamespaceObject } from 'node:util/types';
import { MessageChannel, receiveMessageOnPort } from 'node:worker_threads';
import { intercept, onUse } from '../../../../vite/protocol/intercept.js';
import { cannotRecord, take, withoutNotes } from '../../../../vite/protocol/notes.js';
import { noteVariable } from '../../../../vite/protocol/track.js';
import { noteBuiltIn, noteImportOf, noteResolution } from './resolution';

/** Runs a resolver, and notes what it returns or throws. */
function resolving<T>(resolver: () => T, note: (resolved?: T, error?: unknown) => void): T {
  let resolved: T;
  try {
    resolved = withoutNotes(resolver);
  } catch (error) {
    note(undefined, error);
    throw error;
  }
  note(resolved);
  return resolved;
}

function trackRequires(): void {
  intercept(Module, '_load', (load, args) => {
    const specifier = String(args[0]);
    if (isBuiltin(specifier)) noteBuiltIn(specifier);
    const exported = load(...args);
    // Only the newer hooks see what such a module imports in its turn.
    if (!Module.registerHooks && isModuleNamespaceObject(exported)) cannotRecord('requires an ES module');
    return exported;
  });
  intercept(Module, '_resolveFilename', (resolveFilename, args) => {
    const [specifier, parent, , options] = args as [string, Module | undefined, boolean, { paths?: string[] }?];
    if (isBuiltin(specifier)) return resolveFilename(...args);
    const resolver = () => resolveFilename(...args) as string;
    return resolving(resolver, (found, error) => {
      const folders = options?.paths ?? [parent?.filename ? dirname(parent.filename) : '.'];
      for (const folder of folders)
        noteResolution({ specifier, folder: resolve(folder), isCommonJS: true, found, error });
    });
  });
}

function trackImportsHere(): void {
  Module.registerHooks({
    resolve(specifier, context, next) {
      const { parentURL, conditions } = context;
      if ([...conditions].includes('require')) return next(specifier, context); // trackRequires sees it.
      const resolver = () => next(specifier, context);
      return resolving(resolver, (resolved, error) => noteImportOf(specifier, parentURL, resolved?.url, error));
    },
  });
}

/** Returns a function that takes the notes which the hooks' thread has sent so far. */
function trackImportsInThread(hooks: string): () => void {
  const { port1: here, port2: there } = new MessageChannel();
  const url = `data:text/javascript,${encodeURIComponent(hooks)}`;
  withoutNotes(() => Module.register(url, { data: there, transferList: [there] }));
  return () => {
    for (let sent = receiveMessageOnPort(here); sent; sent = receiveMessageOnPort(here)) take(sent.message);
  };
}

/** Notes what changes the resolvers from outside, and what has run before them. */
function noteOptions(): void {
  for (const name of ['NODE_OPTIONS', 'NODE_PRESERVE_SYMLINKS', 'NODE_PATH']) noteVariable(name);
  const { NODE_OPTIONS: options = '' } = process.env;
  if (/(^|\s)(-r|--require|--import|--(experimental-)?loader)\b/.test(options)) {
    cannotRecord('runs after the code that NODE_OPTIONS loads');
  }
}

/**
 * `hooks` is the text of hooks.ts, bundled. Call the function that is returned before each report of the notes.
 */
export function trackModules(hooks: string): () => void {
  noteOptions();
  trackRequires();
  let collect = () => {};
  if (typeof Module.registerHooks === 'function') trackImportsHere();
  else collect = trackImportsInThread(hooks);
  for (const name of ['register', 'registerHooks', 'findPackageJSON', 'runMain']) {
    onUse(Module, name, () => cannotRecord(`calls module.${name}`));
  }
  onUse(process, 'getBuiltinModule', ([specifier]) => noteBuiltIn(String(specifier)));
  return collect;
}
