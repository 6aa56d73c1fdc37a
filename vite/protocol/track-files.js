// Notes every question that a plugin puts to node:fs. A function that is not listed here cannot be recorded.
/** @import { Callable } from './intercept.js' */
/** @import { FileAsk } from './notes.js' */
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { intercept } from './intercept.js';
import { cannotRecord, noteFile, statusOf, take, withoutNotes, witnessOf } from './notes.js';
import { asItCounts, TEXT_FILE } from './text.js';

/**
 * One call of a function of node:fs, in any of its three forms.
 * @typedef {object} Call
 * @property {string} name
 * @property {string | undefined} file The first argument as an absolute name, if it is a name at all.
 * @property {unknown[]} args
 * @property {(convert?: (value: never) => unknown, args?: unknown[]) => unknown} run Makes the call.
 */

/** @type {Map<unknown, string>} The name of each descriptor that the plugin has opened. */
const opened = new Map();

/** @param {unknown} argument A descriptor or a FileHandle. */
const openedAs = (argument) => opened.get(Object(argument).fd ?? argument);

/**
 * Returns the absolute name of the file that an argument names, if it names one.
 * @param {unknown} argument
 */
export function fileOf(argument) {
  if (argument instanceof URL) return argument.protocol === 'file:' ? fileURLToPath(argument) : undefined;
  const isName = typeof argument === 'string' || Buffer.isBuffer(argument);
  return isName ? resolve(String(argument)) : undefined;
}

/**
 * Makes a call, and converts its value, whether that is returned, promised or handed to a callback.
 * @type {(call: Callable, args: unknown[], convert: (value: never) => unknown) => unknown}
 */
function converting(call, args, convert) {
  const callback = args.at(-1);
  if (typeof callback === 'function') {
    /** @type {(error: unknown, value: never) => void} */
    const converted = (error, value) => (error ? callback(error) : callback(null, convert(value)));
    return call(...args.slice(0, -1), converted);
  }
  const value = call(...args);
  return value instanceof Promise
    ? value.then((later) => convert(/** @type {never} */ (later)))
    : convert(/** @type {never} */ (value));
}

/** @param {Call} call */
function unknown({ name, run }) {
  cannotRecord(`calls fs.${name}`);
  return run();
}

/** @type {(ask: FileAsk) => (call: Call) => unknown} */
const asking = (ask) => (call) => {
  if (call.file === undefined) return unknown(call);
  noteFile(ask, call.file);
  return call.run();
};

/**
 * What a plugin has written is its own work, so a later read of it teaches the plugin nothing.
 * @type {(position: number) => (call: Call) => unknown}
 */
const writing = (position) => (call) => {
  if (isPrinting(call)) return call.run();
  take({ written: fileOf(call.args[position]) });
  return unknown(call);
};

/** @param {Call} call */
const isPrinting = ({ args }) => args[0] === 1 || args[0] === 2;

/**
 * The note that was taken when the file was opened covers whatever is read from it.
 * @param {Call} call
 */
const usingOpenFile = (call) => (openedAs(call.args[0]) ? call.run() : unknown(call));

/** @param {Call} call */
function readFile(call) {
  const { file, args, run } = call;
  if (file === undefined) return usingOpenFile(call);
  noteFile('content', file);
  if (!TEXT_FILE.test(file)) return run();
  const given = typeof args[1] === 'string' ? { encoding: args[1] } : { .../** @type {object} */ (args[1]) };
  const { encoding } = /** @type {{ encoding?: BufferEncoding }} */ (given);
  const callback = args.filter((argument) => typeof argument === 'function');
  /** @param {Buffer} stored */
  const convert = (stored) => (encoding ? asItCounts(stored).toString(encoding) : asItCounts(stored));
  return run(convert, [args[0], { ...given, encoding: null }, ...callback]);
}

/** @param {unknown} flags */
function isForWriting(flags) {
  if (typeof flags === 'number') return (flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR)) !== 0;
  return typeof flags === 'string' && /[wa+]/.test(flags);
}

/** @param {Call} call */
function open(call) {
  const { file, args, run } = call;
  if (file === undefined || isForWriting(args[1])) return writing(0)(call);
  noteFile('bytes', file);
  return run((/** @type {number | fs.promises.FileHandle} */ handle) => {
    opened.set(typeof handle === 'number' ? handle : handle.fd, file);
    if (typeof handle === 'number') return handle;
    intercept(handle, 'stat', (stat, given) => converting(stat, given, watchStatus(file)));
    return handle;
  });
}

/**
 * A plugin that only asks whether something is a folder does not depend on its size or its times. So a field of a
 * Stats is noted when it is read.
 * @type {(file: string) => (stats: fs.Stats | undefined) => unknown}
 */
function watchStatus(file) {
  const witness = witnessOf('status', file);
  /** @type {(stats: fs.Stats, field: string | symbol) => unknown} */
  function get(stats, field) {
    const value = Reflect.get(stats, field);
    if (value === undefined || typeof field !== 'string') return value;
    if (typeof value === 'function') return /^is[A-Z]/.test(field) ? value.bind(stats) : value;
    if (field.startsWith('atime')) cannotRecord('reads the time at which a file was last used');
    else noteFile(field === 'size' ? 'size' : 'status', file, { witness });
    return value;
  }
  return (stats) => stats && new Proxy(stats, { get });
}

/** @type {(ask: FileAsk) => (call: Call) => unknown} */
const askingStatus = (ask) => (call) => {
  const file = call.file ?? openedAs(call.args[0]);
  if (file === undefined) return unknown(call);
  noteFile(ask, file);
  return call.run(watchStatus(file));
};

/** @type {(folder: string, isRecursive: boolean) => void} */
function noteListing(folder, isRecursive) {
  noteFile('listing', folder);
  if (!isRecursive || !statusOf(folder)?.isDirectory()) return;
  for (const entry of withoutNotes(() => fs.readdirSync(folder, { withFileTypes: true }))) {
    const inner = join(folder, entry.name);
    if (entry.isDirectory()) noteListing(inner, true);
    if (!entry.isSymbolicLink()) continue;
    // Whether Node follows a link to a folder depends on its version and on the other options.
    noteFile('type', inner);
    if (statusOf(inner)?.isDirectory()) cannotRecord('lists a folder that has a link to another');
  }
}

/** @param {Call} call */
function list(call) {
  if (call.file === undefined) return unknown(call);
  const options = /** @type {{ recursive?: boolean } | undefined} */ (call.args[1]);
  noteListing(call.file, options?.recursive === true);
  return call.run();
}

/** @param {Call} call */
function makeTemporaryFolder({ name, run }) {
  cannotRecord(`calls fs.${name}`);
  return run((folder) => {
    take({ written: fileOf(folder) });
    return folder;
  });
}

/** @type {Record<string, (call: Call) => unknown>} Each stands for a function, its Sync form and its promised form. */
const HANDLERS = {
  readFile,
  open,
  openAsBlob: asking('bytes'),
  read: usingOpenFile,
  readv: usingOpenFile,
  close: ({ args, run }) => {
    opened.delete(args[0]);
    return run();
  },

  exists: asking('type'),
  access: (call) => {
    const asksForRights = typeof call.args[1] === 'number' && call.args[1] !== fs.constants.F_OK;
    return asking(asksForRights ? 'status' : 'type')(call);
  },
  stat: askingStatus('type'),
  fstat: askingStatus('type'),
  lstat: askingStatus('link'),
  readlink: asking('link'),
  realpath: asking('target'),
  readdir: list,
  opendir: list,

  write: writing(0),
  writev: writing(0),
  writeFile: writing(0),
  appendFile: writing(0),
  unlink: writing(0),
  rm: writing(0),
  rename: writing(1),
  copyFile: writing(1),
  mkdtemp: makeTemporaryFolder,
};

/** The classes ask nothing, and a stream opens and reads its file through the functions above. */
const NEEDS_NO_HANDLER = /^([A-Z_]|create(Read|Write)Stream$)/;

/** @type {(owner: object, member: string, name: string) => void} */
function track(owner, member, name) {
  const handle = HANDLERS[name.replace(/Sync$/, '')] ?? unknown;
  intercept(owner, member, (original, args) => {
    // Node builds some of these functions from others, whose notes would add nothing.
    /** @type {Callable} */
    const call = (...given) => withoutNotes(() => original(...given));
    /** @type {Call['run']} */
    const run = (convert, given = args) => (convert ? converting(call, given, convert) : call(...given));
    return handle({ name, file: fileOf(args[0]), args, run });
  });
}

export function trackFiles() {
  track(fs.realpath, 'native', 'realpath');
  track(fs.realpathSync, 'native', 'realpathSync');
  for (const owner of [fs, fs.promises]) {
    for (const name of Object.keys(owner)) {
      if (!NEEDS_NO_HANDLER.test(name)) track(owner, name, name);
    }
  }
}
