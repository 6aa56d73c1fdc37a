// Runs packcook with --stdio. Its standard output then carries three kinds of frame: the command's outcome, requests
// to the inline importers and cookers, and the dev server's events.
/** @import { Producers } from '../protocol/producers.js' */
/** @import { Frame, Message } from '../protocol/wire.js' */
/** @import { CookOptions } from '../types/index.js' */
/** @import { Diagnostic } from './errors.js' */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { encode, lineOf } from '../protocol/wire.js';
import { misconfigured } from './errors.js';
import { framesOf } from './frames.js';
import { InlineProducers } from './inline.js';

/**
 * @typedef {Frame & { ok: boolean, diagnostics: Diagnostic[] }} Outcome What a command prints with --json.
 *
 * @typedef {object} Program
 * @property {Promise<Outcome>} outcome
 * @property {Promise<string>} ended Says how the process ended.
 * @property {(frame: Frame) => void} send
 * @property {() => Promise<unknown>} stop Hangs up, and waits for the process to end.
 */

const INSTALL_HINT =
  'unpack a packcook release, or run `go install ./tools/packcook` in a clone; ' +
  'put it on the PATH, or name it with $PACKCOOK or `binary`';

/** @param {CookOptions} options */
export const projectOf = (options) => resolve(options.project ?? '');

/**
 * Returns the flags that every command takes.
 * @param {CookOptions} options
 */
function flagsOf(options) {
  const cache = options.ddc?.buildCacheRoot;
  const flags = ['--stdio', `--project=${projectOf(options)}`, cache ? `--build-cache-root=${cache}` : '--no-cache'];
  if (options.target) flags.push(`--target=${options.target}`);
  if (options.profile) flags.push(`--profile=${options.profile}`);
  return flags;
}

/**
 * @param {string[]} command Its name, then its own flags and arguments.
 * @param {CookOptions} options
 * @param {(line: string) => void} log Gets each line of the standard error.
 * @param {(event: Frame) => void} [listen] Gets the frames that are neither requests nor the outcome.
 * @returns {Program}
 */
export function start([name = '', ...args], options, log, listen) {
  const binary = options.binary || process.env.PACKCOOK || 'packcook';
  const child = spawn(binary, [name, ...flagsOf(options), ...args], { windowsHide: true });
  child.stdin.on('error', () => {}); // `ended` tells why.
  createInterface(child.stderr).on('line', log);
  const ended = once(child, 'close').then(
    ([status, signal]) => `${binary} ended with ${signal ?? `the status ${status}`}`,
    (error) => error.message,
  );

  /** @param {Message} message */
  function write(message) {
    for (const data of [lineOf(message), ...message.blobs]) child.stdin.write(data);
  }

  const producers = /** @type {Producers} */ ({ importers: options.importers ?? [], cookers: options.cookers ?? [] });
  const inline = new InlineProducers(producers, projectOf(options), write);

  /**
   * It throws when the frames end. That is a failure only if there has been no outcome by then.
   * @param {(outcome: Outcome) => void} settle
   */
  async function readFrames(settle) {
    for await (const frame of framesOf(child.stdout)) {
      if ('ok' in frame) settle(/** @type {Outcome} */ (frame));
      else if ('call' in frame) inline.receive(frame);
      else listen?.(frame);
    }
    throw new Error(await ended);
  }

  /** @type {Promise<Outcome>} */
  const outcome = new Promise((settle, fail) => {
    readFrames(settle).catch((error) => {
      child.stdout.destroy();
      child.kill();
      const message = `packcook did not run: ${error.message}`;
      fail(
        misconfigured(message, { expected: 'a packcook program that runs', actual: error.message, hint: INSTALL_HINT }),
      );
    });
  });

  function stop() {
    child.stdin.end();
    return ended;
  }

  return { outcome, ended, send: (frame) => write(encode(frame)), stop };
}

/**
 * Runs a command to its end.
 * @type {(command: string[], options: CookOptions, log: (line: string) => void) => Promise<Outcome>}
 */
export function run(command, options, log) {
  const { outcome, stop } = start(command, options, log);
  return outcome.finally(stop);
}
