// Lets a module that exports the engine's `importers` and `cookers` speak the protocol of docs/plugins.md.
import { createHash } from 'node:crypto';
import { writeSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { receive, send } from './stdio';
import { identify, inProject, loadedModules, takeReads, trackReads } from './tracking';
import { decode, describeError, encode, type Frame } from './wire';

interface Result {
  ok: boolean;
  value: Frame;
  error?: unknown;
}

interface Importer {
  key: string;
  import(context: Frame): Result | Promise<Result>;
  finalize?(product: Frame, urls: { artifactUrl(artifact: { bytes: Uint8Array }): string }): Result | Promise<Result>;
  capabilities?: { catalog?: { publish?(sidecar: Frame): boolean | Promise<boolean> } };
}

interface Cooker {
  key: string;
  discover?(input: Frame): unknown;
  cook(input: unknown): Frame | Promise<Frame>;
  cacheIdentity?(): unknown;
}

interface Plugin {
  importers?: Importer[];
  cookers?: Cooker[];
}

function call(frame: Frame): Frame {
  send(encode(frame));
  return decode(receive());
}

/** A call whose answer is the engine's Result. */
async function attempt(frame: Frame): Promise<Frame> {
  const { value, error } = call(frame);
  return error === undefined ? { ok: true, value } : { ok: false, error: { name: 'ImportError', ...error } };
}

function unwrap(result: Result | undefined, what: string): Frame {
  if (result?.ok === false) throw result.error;
  if (result?.ok !== true || typeof result.value !== 'object') throw new TypeError(`${what} must return { ok: true, value }`);
  return result.value;
}

/** A result that never looked at its location stays cached when its declaration moves. */
let usedLocation = false;

function withLocation(target: Frame, name: string, path: unknown): Frame {
  const get = () => {
    usedLocation = true;
    return path;
  };
  return Object.defineProperty(target, name, { enumerable: true, get });
}

async function runImporter(importer: Importer, request: Frame): Promise<Frame> {
  const { subAssets, importSettings, sourceOverrides } = request;
  if ((await importer.capabilities?.catalog?.publish?.({ importSettings, subAssets })) === false) return { skip: true };
  const context = {
    ...{ subAssets, importSettings, sourceOverrides },
    readSource: async () => ({ ok: true, value: request.bytes }),
    readSibling: (uri: string) => attempt({ op: 'read', uri }),
    decodeImage: (bytes: Uint8Array, _: string, settings: unknown) => attempt({ op: 'decodeImage', bytes, settings }),
  };
  const product = unwrap(await importer.import(withLocation(context, 'source', request.sourcePath)), 'import');
  const [first] = Array.isArray(product.assets) ? product.assets : [];
  if (importer.finalize !== undefined && first !== undefined) {
    const artifactUrl = ({ bytes }: { bytes: Uint8Array }) => {
      usedLocation = true;
      return `${request.url}${createHash('sha256').update(bytes).digest('hex').slice(0, 32)}.bin`;
    };
    first.payload = unwrap(await importer.finalize(product, { artifactUrl }), 'finalize').asset;
  }
  return { assets: product.assets }; // what it read through the context is in the key already
}

async function runCooker(cooker: Cooker, request: Frame): Promise<Frame> {
  const input = withLocation(request.input as Frame, 'sourcePath', request.sourcePath);
  const draft = await cooker.cook(cooker.discover === undefined ? input : await cooker.discover(input));
  const reported = Array.isArray(draft?.sourceDependencies) ? draft.sourceDependencies : [];
  return { draft: { ...draft, sourceDependencies: undefined }, dependencies: reported.map(inProject) };
}

/** What the plugin prints travels in the answer, so that it harms no frame and is shown with the right cook. */
function capturePrinting(): () => string {
  let printed = '';
  const write = (text: string | Uint8Array, ...rest: unknown[]) => {
    printed = (printed + Buffer.from(text).toString()).slice(-2000);
    const done = rest.at(-1);
    if (typeof done === 'function') process.nextTick(done);
    return true;
  };
  process.stdout.write = process.stderr.write = write;
  process.on('exit', () => writeSync(2, printed));
  return () => {
    const text = printed;
    printed = '';
    return text;
  };
}

async function main(entry: string): Promise<void> {
  const takePrinted = capturePrinting();
  trackReads();
  const exported = await import(pathToFileURL(entry).href);
  const { importers = [], cookers = [] }: Plugin = exported.importers || exported.cookers ? exported : (exported.default ?? {});
  const code = new Map([
    ...takeReads()
      .filter((file) => !file.endsWith('.wgsl'))
      .map((file) => [file, ''] as const),
    ...loadedModules(),
  ]);
  const lasting = new Set<string>(); // files that it may keep in memory from one cook to the next

  const handle = async (request: Frame): Promise<Frame> => {
    if (request.op === 'describe') {
      const identities = await Promise.all(cookers.map((cooker) => cooker.cacheIdentity?.()));
      const keys = (list: { key: string }[]) => list.map(({ key }) => key);
      return { importers: keys(importers), cookers: keys(cookers), identity: process.version + identify(code) + JSON.stringify(identities) };
    }
    usedLocation = false;
    const named = ({ key }: { key: string }) => key === request.key;
    const result = await (request.op === 'import'
      ? runImporter(importers.findLast(named) as Importer, request)
      : runCooker(cookers.findLast(named) as Cooker, request));
    for (const file of [...takeReads(), ...loadedModules().keys()]) {
      // packcook follows the imports of the project's own shaders; a cooker that lists them all need not depend on them all.
      if (!code.has(file) && (!file.endsWith('.wgsl') || file.includes('node_modules/'))) lasting.add(file);
    }
    return { ...result, usedLocation, dependencies: [...((result.dependencies as string[]) ?? []), ...lasting] };
  };
  for (;;) {
    const answer = handle(decode(receive())).then((result) => encode({ op: 'result', ...result, printed: takePrinted() }));
    send(await answer.catch((error) => encode({ op: 'error', error: describeError(error), printed: takePrinted() })));
  }
}

await main(process.argv[1] ?? '');
