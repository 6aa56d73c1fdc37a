// Notes what any plugin learns, inside Vite or in a process of its own: files, environment variables, and that it has
// reached other threads, programs or machines. internal/js/src/plugin adds what only such a process can tell.
import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import workerThreads from 'node:worker_threads';
import { distrust, intercept, onUse } from './intercept.js';
import { cannotRecord, isCalledByNode, isNoting, noteFile, take, withoutNotes } from './notes.js';
import { fileOf, trackFiles } from './track-files.js';

/** @param {string} name */
export function noteVariable(name) {
  // packcook sets PWD to the project for a plugin, so its own value says nothing.
  take({ finding: name === 'PWD' ? { ask: 'place' } : { ask: 'variable', name } });
}

/** @typedef {'get' | 'has' | 'set' | 'deleteProperty' | 'ownKeys' | 'getOwnPropertyDescriptor'} Trap */

function trackVariables() {
  let variables = process.env;

  /** @type {(name: string | symbol, trap: (...args: never[]) => unknown) => void} */
  function noteRead(name, trap) {
    if (typeof name === 'string' && isNoting() && !isCalledByNode(trap)) noteVariable(name);
  }

  /** @type {Required<Pick<ProxyHandler<object>, Trap>>} */
  const traps = {
    get(_, name) {
      noteRead(name, traps.get);
      return Reflect.get(variables, name);
    },
    has(_, name) {
      noteRead(name, traps.has);
      return Reflect.has(variables, name);
    },
    set: (_, name, value) => Reflect.set(variables, name, value),
    deleteProperty: (_, name) => Reflect.deleteProperty(variables, name),
    ownKeys() {
      if (isNoting() && !isCalledByNode(traps.ownKeys)) take({ finding: { ask: 'variables' } });
      return Reflect.ownKeys(variables);
    },
    // Listing the names comes here for each of them, and must not count as reading every value.
    getOwnPropertyDescriptor(_, name) {
      const descriptor = Reflect.getOwnPropertyDescriptor(variables, name);
      if (!isNoting() || isCalledByNode(traps.getOwnPropertyDescriptor)) return descriptor;
      if (typeof name === 'string') take({ finding: { ask: 'defined', name } });
      return descriptor && { enumerable: true, configurable: true, get: () => Reflect.get(process.env, name) };
    },
  };
  const noting = new Proxy(variables, traps);
  // A proxy cannot be sent to a worker, so the rest of a host's process keeps the real thing.
  Reflect.defineProperty(process, 'env', {
    get: () => (isNoting() ? noting : variables),
    set(given) {
      if (given !== noting) variables = given;
    },
  });
}

/**
 * Whoever calls this function, and whatever it asks on the way, its outcome cannot be recorded.
 * @type {(owner: object, name: string, deed: string) => void}
 */
function forbid(owner, name, deed) {
  intercept(owner, name, (call, args) => {
    cannotRecord(deed);
    return withoutNotes(() => call(...args));
  });
}

function trackOtherPrograms() {
  // Every asynchronous way to start a program ends in the first, and every protocol over TCP in the second.
  forbid(childProcess.ChildProcess.prototype, 'spawn', 'starts another program');
  forbid(net.Socket.prototype, 'connect', 'uses the network');
  forbid(net.Server.prototype, 'listen', 'uses the network');
  forbid(dgram.Socket.prototype, 'bind', 'uses the network');
  forbid(process, 'dlopen', 'loads a native addon');
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) forbid(childProcess, name, 'starts another program');
  distrust(dns, 'dns', /^$/);
  distrust(dns.promises, 'dns.promises', /^$/);
  onUse(globalThis, 'fetch', () => cannotRecord('calls fetch'));
  onUse(workerThreads, 'Worker', ([entry, options]) => {
    cannotRecord('starts a worker');
    // What the worker does is not seen, but a dev server can at least watch its first file.
    const file = /** @type {{ eval?: boolean } | undefined} */ (options)?.eval ? undefined : fileOf(entry);
    if (file !== undefined) noteFile('content', file);
  });
}

let isTracking = false;

/** Changes Node's modules for the whole process, once. Code that runs while no notes are taken sees no difference. */
export function track() {
  if (isTracking) return;
  isTracking = true;
  trackFiles();
  trackVariables();
  trackOtherPrograms();
  syncBuiltinESMExports();
}
