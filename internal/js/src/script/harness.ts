// Runs one bundled script, under either executor. It only loads, describes and builds; packcook judges the results.
import { describeError, type Frame, show } from '../../../../vite/protocol/wire.js';
import { AssetError, engineModules, err, ok } from './engine';
import { installGlobals } from './globals';
import { call, host, scope } from './host';

/** A script's default export, of which nothing is known until packcook has checked it. */
type Definition = Frame | undefined;

interface Buildable {
  build(context: Frame): Promise<Frame | undefined>;
}

interface Component {
  name?: unknown;
  fields?: Record<string, string | { type?: unknown }>;
}

/** The engine's component objects hold more than their schema, and not all of it is data. */
function schemaOf({ name, fields }: Component): Frame {
  if (!fields) return { name, fields };
  const types = Object.entries(fields).map(([field, declared]) => {
    const type = typeof declared === 'string' ? declared : declared?.type;
    return [field, type ?? null];
  });
  return { name, fields: Object.fromEntries(types) };
}

/** Returns the part of a definition that can cross to packcook. */
function describe(definition: Definition): Frame {
  const components = definition?.sceneComponents;
  const sceneComponents = Array.isArray(components) ? components.map(schemaOf) : components;
  return { ...definition, build: typeof definition?.build, sceneComponents };
}

async function readByGuid(guid: unknown) {
  const { asset, text } = call({ op: 'read', guid });
  if (asset !== undefined) return ok(asset);
  const error = new AssetError({
    code: 'asset-not-found',
    expected: 'a declared asset',
    hint: 'correct the GUID, or repair the declaration that makes that asset',
  });
  return err(Object.assign(error, { actual: `nothing for ${text}` }));
}

/** Returns the script's outputs, or nothing if packcook wants no build of this definition. */
async function build(definition: Definition): Promise<unknown> {
  const { context } = call({ op: 'define', definition: describe(definition) });
  if (context === undefined) return undefined;
  const result = await (definition as unknown as Buildable).build({ ...context, readByGuid });
  if (result?.ok === false) throw result.error;
  if (result?.ok !== true) throw new TypeError('build must return a Result, as in ok({ key: asset })');
  return result.value;
}

installGlobals((...values) => call({ op: 'print', text: values.map(show).join(' '), stack: new Error().stack }));

/** What a bundle calls. internal/producer/script/bundle writes those calls. */
scope.packcook = {
  engine: (name: string) => engineModules[name],

  builtin(name: string): unknown {
    if (host.builtin === undefined) throw new ReferenceError(`node:${name} is not defined`);
    return host.builtin(name);
  },

  async run(load: () => Promise<Definition>): Promise<void> {
    try {
      const outputs = await build(await load());
      call({ op: 'finish', outputs });
    } catch (error) {
      call({ op: 'finish', error: describeError(error) });
    }
  },
};
