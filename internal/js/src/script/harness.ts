// Runs one bundled script, under either executor. It only loads, describes and builds; packcook judges the results.

import { decode, describeError, encode, type Frame, type Message, show } from '../../../../vite/protocol/wire.js';
import { AssetError, engineModules, err, ok } from './engine';
import { installGlobals } from './globals';

/** What an executor provides, as the global `packcookHost`. */
export interface Host {
  call(message: Message): Message;
  /** Ends the run with its last frame. */
  finish(message: Message): void;
  /** One of Node's own modules, under the Node executor. */
  builtin?(name: string): unknown;
}

interface Component {
  name?: unknown;
  fields?: Record<string, string | { type?: unknown }>;
}

const scope = globalThis as unknown as Record<string, unknown>;
const host = scope.packcookHost as Host;
delete scope.packcookHost;

const call = (frame: Frame): Frame => decode(host.call(encode(frame)));

installGlobals((...values) => call({ op: 'print', text: values.map(show).join(' '), stack: new Error().stack }));

/** The engine's component objects hold more than their schema, and not all of it is data. */
function schemaOf({ name, fields }: Component): Frame {
  const types = Object.entries(fields ?? {}).map(([field, type]) => [
    field,
    typeof type === 'string' ? type : (type?.type ?? null),
  ]);
  return { name, fields: fields && Object.fromEntries(types) };
}

async function readByGuid(guid: unknown) {
  const { asset, text } = call({ op: 'read', guid });
  if (asset !== undefined) return ok(asset);
  const hint = 'correct the GUID, or repair the declaration that makes that asset';
  return err(
    Object.assign(new AssetError({ code: 'asset-not-found', expected: 'a declared asset', hint }), {
      actual: `nothing for ${text}`,
    }),
  );
}

async function build(definition: Frame | undefined): Promise<Frame> {
  const components = definition?.sceneComponents;
  const sceneComponents = Array.isArray(components) ? components.map(schemaOf) : components;
  const { context } = call({
    op: 'define',
    definition: { ...definition, build: typeof definition?.build, sceneComponents },
  });
  if (context === undefined) return { op: 'result' };
  const result = await (definition as { build(context: Frame): Promise<Frame | undefined> }).build({
    ...context,
    readByGuid,
  });
  if (result?.ok === false) throw result.error;
  if (result?.ok !== true) throw new TypeError('build must return a Result, as in ok({ key: asset })');
  return { op: 'result', outputs: result.value };
}

const modules = engineModules(call);

/** What a bundle calls. */
scope.packcook = {
  engine: (name: string) => modules[name],
  builtin(name: string) {
    if (host.builtin !== undefined) return host.builtin(name);
    throw new ReferenceError(`node:${name} is not defined`);
  },
  run(load: () => Promise<Frame | undefined>): void {
    load()
      .then(build)
      .then(encode)
      .catch((error) => encode({ op: 'error', error: describeError(error) }))
      .then((message) => host.finish(message));
  },
};
