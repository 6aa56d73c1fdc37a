// Runs packcook with --stdio. Its standard output then carries three kinds of frame: the command's outcome, requests
// to the inline importers and cookers, and the dev server's events.
/** @import { Producers } from '../protocol/producers.js' */
/** @import { Frame, Message } from '../protocol/wire.js' */
/** @import { CookOptions } from '../types/index.js' */
/** @import { Diagnostic } from './errors.js' */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { encode, lineOf } from '../protocol/wire.js';
import { misconfigured } from './errors.js';
import { framesOf } from './frames.js';
import { answerAboutPaths, hostFlag, projectOf } from './host.js';
import { InlineProducers } from './inline.js';
import { withStandbys } from './standby.js';

/**
 * @typedef {Frame & { ok: boolean, diagnostics: Diagnostic[] }} Outcome What a command prints with --json.
 *
 * @typedef {object} Program
 * @property {Promise<Outcome>} outcome
 * @property {Promise<string>} ended Says how the process ended.
 * @property {(frame: Frame) => void} send
 * @property {() => Promise<unknown>} stop Hangs up, and waits for the process to end.
 */

/**
 * @typedef {object} Invocation
 * @property {string[]} command Its name, then its own flags and arguments.
 * @property {Frame} [host] What it asks for with --host, besides what the options do.
 * @property {(line: string) => void} log Gets each line of the standard error.
 * @property {(event: Frame) => void} [listen] Gets the frames that are neither requests nor the outcome.
 */

/** The npm package that has the program for this machine. tools/release makes one for each platform. */
const PLATFORM_PACKAGE = `@packcook/${process.platform}-${process.arch}`;

const INSTALL_HINT =
  `install the npm package ${PLATFORM_PACKAGE} of this release; or run \`go install ./tools/packcook\` in a clone, ` +
  'and put the program on the PATH, or name it with $PACKCOOK or `binary`';

/** @param {CookOptions} options */
function findBinary(options) {
  const named = options.binary || process.env.PACKCOOK;
  if (named) return named;
  const file = process.platform === 'win32' ? 'packcook.exe' : 'packcook';
  try {
    return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/${file}`);
  } catch {
    return file; // That package is optional.
  }
}

/**
 * Returns the flags that every command takes.
 * @type {(options: CookOptions, host: Frame) => string[]}
 */
function flagsOf(options, host) {
  const flags = ['--stdio', hostFlag(options, host), `--project=${projectOf(options)}`];
  if (options.target) flags.push(`--target=${options.target}`);
  if (options.profile) flags.push(`--profile=${options.profile}`);
  if (options.loaderFeatures) flags.push(`--loader-features=${options.loaderFeatures.join(',') || 'none'}`);
  return flags;
}

/** @type {(options: CookOptions, invocation: Invocation) => Program} */
export function start(options, { command: [name = '', ...args], host = {}, log, listen }) {
  const binary = findBinary(options);
  const child = spawn(binary, [name, ...flagsOf(options, host), ...args], { windowsHide: true });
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

  /**
   * It throws when the frames end. That is a failure only if there has been no outcome by then.
   * @param {(outcome: Outcome) => void} settle
   */
  async function readFrames(settle) {
    const importers = await withStandbys(options.importers ?? []);
    const producers = /** @type {Producers} */ ({ importers, cookers: options.cookers ?? [] });
    const inline = new InlineProducers(producers, projectOf(options), write);
    for await (const frame of framesOf(child.stdout)) {
      const answer = answerAboutPaths(options, frame);
      if (answer) write(encode(answer));
      else if ('ok' in frame) settle(/** @type {Outcome} */ (frame));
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
 * @type {(options: CookOptions, invocation: Invocation) => Promise<Outcome>}
 */
export function run(options, invocation) {
  const { outcome, stop } = start(options, invocation);
  return outcome.finally(stop);
}
