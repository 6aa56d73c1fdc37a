// Takes notes of what a plugin learns, so that packcook can tell later whether a cook would learn the same again.
//
// A note holds a question, never its answer: packcook finds the answer for itself, in internal/sys/probe. So no
// content and no value of a variable passes through here. What cannot be put as a question is noted as a reason.
import fs from 'node:fs';

const { statSync } = fs;

/**
 * @typedef {'content' | 'bytes' | 'package' | 'type' | 'size' | 'status' | 'link' | 'target' | 'listing'} FileAsk
 * @typedef {'variable' | 'defined' | 'variables' | 'place' | 'system'} ProcessAsk
 *
 * @typedef {object} Finding
 * @property {FileAsk | ProcessAsk} ask
 * @property {string} [file] An absolute name.
 * @property {string} [name] That of an environment variable.
 * @property {string} [witness] Tells packcook whether the file is still the one that the plugin saw.
 * @property {boolean} [keptByNode] Node itself remembers the answer, as it does of a module.
 *
 * @typedef {{ finding?: Finding, unrecorded?: string, written?: string }} Note
 * @typedef {(note: Note) => void} NoteTaker
 */

/** @type {() => NoteTaker | undefined} */
let findTaker = () => undefined;
let pauses = 0;

/** @param {() => NoteTaker | undefined} find Returns what takes the notes now, or nothing if other code is running. */
export function takeNotesWith(find) {
  findTaker = find;
}

export const isNoting = () => pauses === 0 && findTaker() !== undefined;

/** @param {Note} note */
export function take(note) {
  if (pauses === 0) findTaker()?.(note);
}

/**
 * Runs work that is not the plugin's, or that has been noted as a whole.
 * @type {<T>(work: () => T) => T}
 */
export function withoutNotes(work) {
  pauses++;
  try {
    return work();
  } finally {
    pauses--;
  }
}

/** @param {string} file */
export function statusOf(file) {
  try {
    return withoutNotes(() => statSync(file, { bigint: true, throwIfNoEntry: false }));
  } catch {
    return undefined; // packcook meets the same error, and decides what it means.
  }
}

/**
 * Returns the text that witnessOf gives in internal/sys/probe.
 * @type {(ask: FileAsk, file: string) => string}
 */
export function witnessOf(ask, file) {
  const status = statusOf(file);
  if (!status) return 'absent';
  if (!status.isDirectory()) return `${status.size}@${status.mtimeNs}`;
  return ask === 'type' || ask === 'link' ? 'folder' : `folder@${status.mtimeNs}`;
}

/** These look like files, but say something new at each read. */
const DEVICES = /^\/(proc|sys|dev(?!\/shm))\//;

/**
 * Notes a question about a file. Call it before the question is put, so that an edit in between shows.
 * @type {(ask: FileAsk, file: string, more?: Partial<Finding>) => void}
 */
export function noteFile(ask, file, more) {
  if (DEVICES.test(file)) cannotRecord(`reads ${file}`);
  else take({ finding: { ask, file, witness: more?.witness ?? witnessOf(ask, file), ...more } });
}

/** @param {string} unrecorded What the plugin does, such as "starts a worker". */
export const cannotRecord = (unrecorded) => take({ unrecorded });

/** These modules of Node's only pass a plugin's call on, as util.promisify does. */
const GO_BETWEENS = /^node:(crypto|util|internal\/(util|timers))$/;

/**
 * Reports whether a running function was called by Node for ends of its own, as process.cwd is by path.resolve.
 * @param {(...args: never[]) => unknown} callee
 */
export function isCalledByNode(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  Error.stackTraceLimit = 3; // A built-in function, such as Object.keys, may lie between. It has no file.
  const holder = /** @type {{ stack: NodeJS.CallSite[] }} */ ({});
  Error.captureStackTrace(holder, callee);
  const caller = holder.stack.map((site) => site.getFileName()).find(Boolean) ?? '';
  Error.prepareStackTrace = prepareStackTrace;
  Error.stackTraceLimit = stackTraceLimit;
  return caller.startsWith('node:') && !GO_BETWEENS.test(caller);
}
