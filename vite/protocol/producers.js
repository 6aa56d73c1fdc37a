// Runs the engine's importers and cookers for the requests of docs/plugins.md.
/** @import { Notebook } from './memory.js' */
/** @import { Frame } from './wire.js' */
import { createHash } from 'node:crypto';
import { dirname, resolve } from 'node:path';

/**
 * @typedef {{ ok: boolean, value: Frame, error?: unknown }} Result
 * @typedef {{ artifactUrl(artifact: { path: string, bytes: Uint8Array }): string }} Urls
 *
 * @typedef {object} Importer
 * @property {string} key
 * @property {(context: Frame) => Result | Promise<Result>} import
 * @property {(product: Frame, urls: Urls) => Result | Promise<Result>} [finalize]
 * @property {boolean} [standby] It runs only where no built-in importer can do the work.
 * @property {{ catalog?: { publish?(sidecar: Frame): boolean | Promise<boolean> } }} [capabilities]
 * @property {() => unknown} [cacheIdentity]
 *
 * @typedef {object} Cooker
 * @property {string} key
 * @property {(input: Frame) => unknown} [discover]
 * @property {(input: unknown) => Frame | Promise<Frame>} cook
 * @property {() => unknown} [cacheIdentity]
 *
 * @typedef {{ importers: readonly Importer[], cookers: readonly Cooker[] }} Producers
 *
 * @typedef {object} Job One request, with what it can reach and what it has used.
 * @property {Frame} request
 * @property {string} project
 * @property {(call: Frame) => Frame | Promise<Frame>} call Asks packcook for something on the way.
 * @property {Notebook} notebook
 * @property {boolean} [usedLocation]
 */

/** @param {string | Uint8Array} data */
const sha256 = (data) => createHash('sha256').update(data).digest('hex');

/** @type {(result: Result | undefined, what: string) => Frame} */
function unwrap(result, what) {
  if (result?.ok === false) throw result.error;
  if (result?.ok !== true || typeof result.value !== 'object') {
    throw new TypeError(`${what} must return { ok: true, value }`);
  }
  return result.value;
}

/**
 * Adds the source's path to an object. A result that never looked at it stays cached when its declaration moves.
 * @type {(job: Job, target: Frame, name: string) => Frame}
 */
function withLocation(job, target, name) {
  const get = () => {
    job.usedLocation = true;
    return job.request.sourcePath;
  };
  return Object.defineProperty(target, name, { enumerable: true, get });
}

/** @type {(job: Job, sourceDependencies: unknown) => void} */
function claim(job, sourceDependencies) {
  if (!Array.isArray(sourceDependencies)) return;
  for (const file of sourceDependencies) job.notebook.listed.add(resolve(job.project, file));
}

/** Makes an importer's calls to packcook one at a time, as a conversation needs, however many it starts at once. */
class Calls {
  #job;
  /** @type {Promise<unknown>} */
  last = Promise.resolve();

  /** @param {Job} job */
  constructor(job) {
    this.#job = job;
  }

  /**
   * Returns a result in the engine's form.
   * @param {Frame} call
   */
  make(call) {
    this.last = this.last.then(async () => {
      const { value, error } = await this.#job.call(call);
      return error === undefined ? { ok: true, value } : { ok: false, error: { name: 'ImportError', ...error } };
    });
    return this.last;
  }
}

/**
 * Returns the engine's ImportContext.
 * @type {(job: Job, calls: Calls) => Frame}
 */
function contextOf(job, calls) {
  const { subAssets, importSettings, sourceOverrides, bytes, sourcePath } = job.request;
  const source = resolve(job.project, String(sourcePath));
  job.notebook.viaContext.add(source);
  const context = {
    subAssets,
    importSettings,
    sourceOverrides,
    readSource: async () => ({ ok: true, value: bytes }),
    /** @param {string} uri */
    readSibling(uri) {
      job.notebook.viaContext.add(resolve(dirname(source), String(uri)));
      return calls.make({ op: 'read', uri });
    },
    /** @type {(bytes: Uint8Array, mediaType: string, settings: unknown) => unknown} */
    decodeImage: (bytes, _, settings) => calls.make({ op: 'decodeImage', bytes, settings }),
  };
  return withLocation(job, context, 'source');
}

/**
 * Lets an importer put the URLs of its artifacts into the payload of its first asset.
 * @type {(importer: Importer, job: Job, product: Frame) => Promise<void>}
 */
async function finalize(importer, job, product) {
  const [first] = Array.isArray(product.assets) ? product.assets : [];
  if (importer.finalize === undefined || first === undefined) return;
  const suffixes = /** @type {Record<string, string>} */ (job.request.suffixes);
  /** @type {Urls['artifactUrl']} */
  const artifactUrl = ({ path, bytes }) => {
    job.usedLocation = true;
    const { delivery, mediaType } = first.artifacts?.[path] ?? {};
    const suffix = delivery === 'stream' ? suffixes[mediaType] : undefined;
    return `${job.request.url}${sha256(bytes).slice(0, 32)}${suffix ?? '.bin'}`;
  };
  first.payload = unwrap(await importer.finalize(product, { artifactUrl }), 'finalize').asset;
}

/** @type {(importer: Importer, job: Job) => Promise<Frame>} */
async function runImporter(importer, job) {
  const { subAssets, importSettings } = job.request;
  const publishes = await importer.capabilities?.catalog?.publish?.({ importSettings, subAssets });
  if (publishes === false) return { skip: true };
  const calls = new Calls(job);
  try {
    const product = unwrap(await importer.import(contextOf(job, calls)), 'import');
    await finalize(importer, job, product);
    claim(job, product.sourceDependencies);
    return { assets: product.assets };
  } finally {
    await calls.last; // The last frame must not overtake a call that the importer did not wait for.
  }
}

/** @type {(cooker: Cooker, job: Job) => Promise<Frame>} */
async function runCooker(cooker, job) {
  const given = withLocation(job, /** @type {Frame} */ (job.request.input), 'sourcePath');
  const input = cooker.discover === undefined ? given : await cooker.discover(given);
  const draft = await cooker.cook(input);
  claim(job, draft?.sourceDependencies);
  return { draft: { ...draft, sourceDependencies: undefined } };
}

/**
 * Code that is edited under an unchanged cacheIdentity() must miss too, as far as its own text shows.
 * @type {(producer: Importer | Cooker, code: string) => Promise<string | undefined>}
 */
async function identityOf(producer, code) {
  const identity = await producer.cacheIdentity?.();
  return identity ? sha256(process.version + JSON.stringify(identity) + code) : undefined;
}

/**
 * Of two producers with one key, the later is the one that runs, so its identity replaces the other's.
 * @type {(producers: Producers) => Promise<Frame>}
 */
async function describe({ importers, cookers }) {
  /** @type {Frame} */
  const parts = {};
  for (const importer of importers) {
    parts[`import ${importer.key}`] = await identityOf(importer, `${importer.import}${importer.finalize}`);
  }
  for (const cooker of cookers) {
    parts[`cook ${cooker.key}`] = await identityOf(cooker, `${cooker.cook}${cooker.discover}`);
  }
  const running = [...new Map(importers.map((importer) => [importer.key, importer])).values()];
  return {
    importers: importers.map(({ key }) => key),
    standby: running.filter(({ standby }) => standby).map(({ key }) => key),
    cookers: cookers.map(({ key }) => key),
    parts,
  };
}

/**
 * Returns the fields of the answer to a job's request.
 * @type {(producers: Producers, job: Job) => Promise<Frame>}
 */
export async function produce(producers, job) {
  const { op, key } = job.request;
  if (op === 'describe') return describe(producers);
  /** @type {<T extends { key: string }>(list: readonly T[]) => T} */
  const find = (list) => {
    const found = list.findLast((producer) => producer.key === key);
    if (found === undefined) throw new Error(`the plugin no longer has ${key}`);
    return found;
  };
  const result = await (op === 'import'
    ? runImporter(find(producers.importers), job)
    : runCooker(find(producers.cookers), job));
  return { ...result, usedLocation: job.usedLocation ?? false };
}
