// Turns the options that are callbacks or defaults into what packcook takes from its host. docs/dev.md has the protocol.
/** @import { Frame } from '../protocol/wire.js' */
/** @import { CookOptions, PluginPackProgress } from '../types/index.js' */
import { isAbsolute, resolve } from 'node:path';
import { describeError } from '../protocol/wire.js';

/** @param {CookOptions} options */
export const projectOf = (options) => resolve(options.project ?? '');

/** @param {CookOptions} options */
export const producersOf = (options) => [...(options.importers ?? []), ...(options.cookers ?? [])];

/**
 * Returns the flag --host.
 * @param {CookOptions} options
 * @param {Frame} more What only one command asks for.
 */
export function hostFlag(options, more) {
  const cache = options.ddc?.buildCacheRoot;
  // Under Bun or Electron this program is no Node, and the embedded executor gives the same bytes.
  const isNode = !process.versions.bun && !process.versions.electron;
  const host = {
    target: options.defaultTarget,
    buildCacheRoot: cache && resolve(cache),
    node: isNode ? process.execPath : undefined,
    timeoutMs: Math.max(0, ...producersOf(options).map(({ timeoutMs }) => timeoutMs ?? 0)),
    ignores: Boolean(options.ignorePath),
    namesSources: Boolean(options.sourceIdentityFor),
    progress: Boolean(options.onProgress),
    ...more,
  };
  return `--host=${JSON.stringify(host)}`;
}

/** @type {Record<string, (options: CookOptions, file: string) => unknown>} */
const ANSWERS = {
  ignore: (options, file) => Boolean(options.ignorePath?.(file)),
  identify(options, file) {
    const identity = options.sourceIdentityFor?.(file) ?? '';
    // With no name, a row has the path from the project. An absolute one would ship this machine's folders.
    return isAbsolute(identity) ? '' : identity.replaceAll('\\', '/');
  },
};

/**
 * Returns the answer to a request about some paths, or nothing if the frame is no such request.
 * @type {(options: CookOptions, request: Frame) => Frame | undefined}
 */
export function answerAboutPaths(options, { op, call, paths }) {
  const answer = ANSWERS[String(op)];
  if (!answer || !Array.isArray(paths)) return undefined;
  const project = projectOf(options);
  try {
    return { op: 'result', call, answers: paths.map((path) => answer(options, resolve(project, path))) };
  } catch (error) {
    return { op: 'error', call, error: describeError(error) };
  }
}

/** Gives onProgress its events. Each pass over the project is one generation of them. */
export class Progress {
  #generation = 0;
  #observer;

  /** @param {CookOptions} options */
  constructor({ onProgress }) {
    this.#observer = onProgress;
  }

  /** @param {Frame} event One of packcook's. Only `stage` and `progress` count. */
  receive({ op, data }) {
    if (op === 'stage' && data === 'inventory') this.#generation++;
    if (op === 'stage') this.#tell({ kind: 'stage', stage: data });
    if (op === 'progress') this.#tell({ kind: 'source', source: { phase: 'ready', .../** @type {Frame} */ (data) } });
  }

  /** @param {Frame} event */
  #tell(event) {
    try {
      this.#observer?.(/** @type {PluginPackProgress} */ ({ generation: this.#generation, ...event }));
    } catch {
      // By the engine's contract, an observer's fault changes nothing.
    }
  }
}
