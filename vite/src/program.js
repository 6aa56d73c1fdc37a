// Runs packcook with --stdio, and answers its calls to the importers and cookers that the plugin was given.
/** @import { Readable } from 'node:stream' */
/** @import { Producers } from '../protocol/producers.js' */
/** @import { Frame } from '../protocol/wire.js' */
/** @import { CookOptions } from '../types/index.js' */
/** @import { Diagnostic } from './errors.js' */
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { keysOf, produce } from '../protocol/producers.js';
import { decode, describeError, encode, lineOf } from '../protocol/wire.js';
import { misconfigured } from './errors.js';

/**
 * @typedef {Frame & { ok: boolean, diagnostics: Diagnostic[] }} Outcome What a command prints with --json.
 * @typedef {{ outcome: Promise<Outcome>, ended: Promise<string>, send(frame: Frame): void, stop(): Promise<unknown> }} Program
 */

/** @type {(stream: Readable) => AsyncGenerator<Frame>} */
async function* framesOf(stream) {
  /** @type {Buffer[]} */
  let parts = [];
  /** @type {{ json: string, sizes: number[] } | undefined} */
  let line;
  let missing = 0;
  for await (let chunk of stream) {
    while (chunk.length > 0) {
      const end = line ? Math.min(missing, chunk.length) : chunk.indexOf(10) + 1;
      parts.push(chunk.subarray(0, end || chunk.length));
      chunk = chunk.subarray(end || chunk.length);
      if (line) missing -= end;
      else if (end > 0) {
        const json = Buffer.concat(parts.splice(0)).toString();
        line = { json, sizes: JSON.parse(/^{"blobs":(\[.*?\])/.exec(json)?.[1] ?? '[]') };
        missing = line.sizes.reduce((sum, size) => sum + size, 0);
      }
      if (!line || missing > 0) continue;
      const bytes = Buffer.concat(parts);
      let offset = 0;
      const blobs = line.sizes.map((size) => {
        offset += size;
        return bytes.subarray(offset - size, offset);
      });
      yield decode({ json: line.json, blobs });
      [line, parts] = [undefined, []];
    }
  }
}

/**
 * Code that is edited under an unchanged identity must miss too, as far as its own text shows.
 * @type {(producers: Producers) => Promise<Frame>}
 */
async function identities({ importers, cookers }) {
  const parts = [
    ...importers.map((producer) => ({
      part: `import ${producer.key}`,
      producer,
      code: `${producer.import}${producer.finalize}`,
    })),
    ...cookers.map((producer) => ({
      part: `cook ${producer.key}`,
      producer,
      code: `${producer.cook}${producer.discover}`,
    })),
  ];
  /** @type {Frame} */
  const found = {};
  for (const { part, producer, code } of parts) {
    const identity = await producer.cacheIdentity?.();
    found[part] = undefined; // the last of a key is the one that runs
    if (identity)
      found[part] = createHash('sha256')
        .update(`${process.version}${JSON.stringify(identity)}${code}`)
        .digest('hex');
  }
  return found;
}

/** @param {CookOptions} options */
export const projectOf = (options) => resolve(options.project ?? '');

/**
 * @param {string[]} command Its name, then its own flags and arguments.
 * @param {CookOptions} options
 * @param {(line: string) => void} log
 * @param {(event: Frame) => void} [listen] Gets the frames that are neither calls nor the outcome.
 * @returns {Program}
 */
export function start([name = '', ...args], options, log, listen) {
  const [binary, project, cache] = [
    options.binary || process.env.PACKCOOK || 'packcook',
    projectOf(options),
    options.ddc?.buildCacheRoot,
  ];
  const flags = [
    '--stdio',
    `--project=${project}`,
    cache ? `--build-cache-root=${cache}` : '--no-cache',
    ...(options.target ? [`--target=${options.target}`] : []),
  ];
  const child = spawn(binary, [name, ...flags, ...args], { windowsHide: true });
  const producers = /** @type {Producers} */ ({ importers: options.importers ?? [], cookers: options.cookers ?? [] });
  /** @type {Map<unknown, (answer: Frame) => void>} */
  const waiting = new Map();

  /** @param {Frame} frame */
  function send(frame) {
    const message = encode(frame);
    for (const data of [lineOf(message), ...message.blobs]) child.stdin.write(data);
  }

  /** @param {Frame} request */
  async function answer(request) {
    const { call } = request;
    /** @type {(frame: Frame) => Promise<Frame>} */
    const ask = (frame) =>
      new Promise((answered) => {
        waiting.set(call, answered);
        send({ ...frame, call });
      });
    try {
      const result =
        request.op === 'describe'
          ? { ...keysOf(producers), parts: await identities(producers) }
          : await produce(producers, project, request, ask);
      send({ op: 'result', call, ...result });
    } catch (error) {
      send({ op: 'error', call, error: describeError(error) });
    } finally {
      waiting.delete(call);
    }
  }

  child.stdin.on('error', () => {}); // `ended` tells why
  createInterface(child.stderr).on('line', log);
  const ended = once(child, 'close').then(
    ([status, signal]) => `${binary} ended with ${signal ?? `the status ${status}`}`,
    (error) => error.message,
  );
  /** @type {Promise<Outcome>} */
  const outcome = new Promise((printed, failed) => {
    const read = async () => {
      for await (const frame of framesOf(child.stdout)) {
        if ('ok' in frame) printed(/** @type {Outcome} */ (frame));
        else if (!('call' in frame)) listen?.(frame);
        else (waiting.get(frame.call) ?? answer)(frame);
      }
      throw new Error(await ended);
    };
    const hint =
      'unpack a packcook release, or run `go install ./tools/packcook` in a clone; put it on the PATH, or name it with $PACKCOOK or `binary`';
    read().catch((error) => {
      child.kill();
      failed(misconfigured('a packcook program that runs', error.message, hint));
    });
  });
  const stop = () => {
    child.stdin.end();
    return ended;
  };
  return { outcome, ended, send, stop };
}

/** @type {(command: string[], options: CookOptions, log: (line: string) => void) => Promise<Outcome>} */
export function run(command, options, log) {
  const { outcome, stop } = start(command, options, log);
  return outcome.finally(stop);
}
