// Answers packcook's requests to the importers and cookers that were given to the plugin, and so run inside Vite.
/** @import { Producers } from '../protocol/producers.js' */
/** @import { Frame } from '../protocol/wire.js' */
import { createHash } from 'node:crypto';
import { keysOf, produce } from '../protocol/producers.js';
import { describeError } from '../protocol/wire.js';

/**
 * Code that is edited under an unchanged identity must miss too, as far as its own text shows.
 * @type {(producer: { cacheIdentity?(): unknown }, code: string) => Promise<string | undefined>}
 */
async function identityOf(producer, code) {
  const identity = await producer.cacheIdentity?.();
  if (!identity) return undefined;
  const text = process.version + JSON.stringify(identity) + code;
  return createHash('sha256').update(text).digest('hex');
}

/**
 * Of two producers with one key, the later is the one that runs, so its identity replaces the other's.
 * @type {(producers: Producers) => Promise<Frame>}
 */
async function describe(producers) {
  /** @type {Frame} */
  const parts = {};
  for (const importer of producers.importers) {
    parts[`import ${importer.key}`] = await identityOf(importer, `${importer.import}${importer.finalize}`);
  }
  for (const cooker of producers.cookers) {
    parts[`cook ${cooker.key}`] = await identityOf(cooker, `${cooker.cook}${cooker.discover}`);
  }
  return { ...keysOf(producers), parts };
}

/**
 * Returns the function that takes each frame of a conversation. Many run at once, told apart by their `call`.
 * @type {(producers: Producers, project: string, send: (frame: Frame) => void) => (frame: Frame) => void}
 */
export function serveInline(producers, project, send) {
  /** @type {Map<unknown, (answer: Frame) => void>} The conversations that have made a call to packcook. */
  const waiting = new Map();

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
      const result = await (request.op === 'describe'
        ? describe(producers)
        : produce(producers, project, request, ask));
      send({ op: 'result', call, ...result });
    } catch (error) {
      send({ op: 'error', call, error: describeError(error) });
    } finally {
      waiting.delete(call);
    }
  }

  return (frame) => {
    const take = waiting.get(frame.call) ?? answer;
    take(frame);
  };
}
