// Runs the engine's importers and cookers for the `import` and `cook` requests of docs/plugins.md.
/** @import { Frame } from './wire.js' */
import { createHash } from 'node:crypto';
import { relative, resolve, sep } from 'node:path';

/**
 * @typedef {{ ok: boolean, value: Frame, error?: unknown }} Result
 *
 * @typedef {object} Importer
 * @property {string} key
 * @property {(context: Frame) => Result | Promise<Result>} import
 * @property {(product: Frame, urls: { artifactUrl(artifact: { bytes: Uint8Array }): string }) => Result | Promise<Result>} [finalize]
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
 * @typedef {(call: Frame) => Frame | Promise<Frame>} Caller Asks packcook for something on the way.
 * @typedef {{ request: Frame, call: Caller, project: string, usedLocation: boolean }} Job
 */

/** @type {(project: string, file: string) => string} */
export const inProject = (project, file) => relative(project, resolve(project, file)).split(sep).join('/');

/** @type {(result: Result | undefined, what: string) => Frame} */
function unwrap(result, what) {
  if (result?.ok === false) throw result.error;
  if (result?.ok !== true || typeof result.value !== 'object')
    throw new TypeError(`${what} must return { ok: true, value }`);
  return result.value;
}

/**
 * A result that never looked at its location stays cached when its declaration moves.
 * @type {(job: Job, target: Frame, name: string) => Frame}
 */
function withLocation(job, target, name) {
  const get = () => {
    job.usedLocation = true;
    return job.request.sourcePath;
  };
  return Object.defineProperty(target, name, { enumerable: true, get });
}

/** @type {(importer: Importer, job: Job) => Promise<Frame>} */
async function runImporter(importer, job) {
  const { subAssets, importSettings, sourceOverrides, bytes, url } = job.request;
  if ((await importer.capabilities?.catalog?.publish?.({ importSettings, subAssets })) === false) return { skip: true };
  /** @type {Promise<unknown>} */
  let turn = Promise.resolve(); // a conversation has one call at a time
  /** @param {Frame} call */
  const attempt = (call) => {
    turn = turn.then(async () => {
      const { value, error } = await job.call(call);
      return error === undefined ? { ok: true, value } : { ok: false, error: { name: 'ImportError', ...error } };
    });
    return turn;
  };
  const context = {
    ...{ subAssets, importSettings, sourceOverrides },
    readSource: async () => ({ ok: true, value: bytes }),
    /** @param {string} uri */
    readSibling: (uri) => attempt({ op: 'read', uri }),
    /** @type {(bytes: Uint8Array, mediaType: string, settings: unknown) => unknown} */
    decodeImage: (bytes, _, settings) => attempt({ op: 'decodeImage', bytes, settings }),
  };
  try {
    const product = unwrap(await importer.import(withLocation(job, context, 'source')), 'import');
    const [first] = Array.isArray(product.assets) ? product.assets : [];
    if (importer.finalize !== undefined && first !== undefined) {
      /** @param {{ bytes: Uint8Array }} artifact */
      const artifactUrl = ({ bytes }) => {
        job.usedLocation = true;
        return `${url}${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}.bin`;
      };
      first.payload = unwrap(await importer.finalize(product, { artifactUrl }), 'finalize').asset;
    }
    return { assets: product.assets }; // what it read through the context is in the key already
  } finally {
    await turn;
  }
}

/** @type {(cooker: Cooker, job: Job) => Promise<Frame>} */
async function runCooker(cooker, job) {
  const input = withLocation(job, /** @type {Frame} */ (job.request.input), 'sourcePath');
  const draft = await cooker.cook(cooker.discover === undefined ? input : await cooker.discover(input));
  const reported = Array.isArray(draft?.sourceDependencies) ? draft.sourceDependencies : [];
  return {
    draft: { ...draft, sourceDependencies: undefined },
    dependencies: reported.map((file) => inProject(job.project, file)),
  };
}

/** @type {(producers: Producers) => Frame} */
export const keysOf = ({ importers, cookers }) => ({
  importers: importers.map(({ key }) => key),
  cookers: cookers.map(({ key }) => key),
});

/**
 * Returns the fields of the answer to a request.
 * @type {(producers: Producers, project: string, request: Frame, call: Caller) => Promise<Frame>}
 */
export async function produce({ importers, cookers }, project, request, call) {
  const job = { request, call, project, usedLocation: false };
  /** @param {{ key: string }} producer */
  const named = ({ key }) => key === request.key;
  const result = await (request.op === 'import'
    ? runImporter(/** @type {Importer} */ (importers.findLast(named)), job)
    : runCooker(/** @type {Cooker} */ (cookers.findLast(named)), job));
  return { ...result, usedLocation: job.usedLocation };
}
