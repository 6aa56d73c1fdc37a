// The Vite plugin. types/index.d.ts describes its exports; dev.js and build.js do the work of its two modes.
/** @import * as Api from '../types/index.js' */
/** @import { Delivery } from './delivery.js' */
import { join, resolve, sep } from 'node:path';
import { Build } from './build.js';
import { DevSession } from './dev.js';
import { misconfigured } from './errors.js';
import { run } from './program.js';
import {
  ASSETS,
  ASSETS_TYPES,
  assetsModule,
  assetsTypes,
  RUNTIME,
  resolved,
  runtimeModule,
  TRANSPORT,
  writeTypes,
} from './virtual.js';
import { watchInputs } from './watch.js';

export { CATALOG_DELTA_EVENT, createCatalogClient } from './catalog-client.js';

/** @type {typeof Api.SCRIPTABLE_PACK_CAPABILITY_MANIFEST} */
export const SCRIPTABLE_PACK_CAPABILITY_MANIFEST = {
  assetKinds: [
    'mesh',
    'material',
    'scene',
    'texture',
    'equirect',
    'sampler',
    'font',
    'render-pipeline',
    'tileset',
    'video',
    'skeleton',
    'skin',
    'animation-clip',
    'animation-graph',
    'audio',
    'particle-effect',
    'ies-profile',
  ],
  durablePayload: true,
  refs: true,
  artifacts: true,
  hostCapabilities: ['audio-install', 'video-play', 'particle-execute'],
};

/** @type {typeof Api.reloadAssetHost} */
export const reloadAssetHost = () => (server) => server.ws?.send({ type: 'full-reload' });

/** @type {typeof Api.buildCatalogResult} */
export const buildCatalogResult = async (roots = [], base = '/', options = {}) => {
  const outcome = await run(options, { command: ['catalog', `--base=${base}`, '--', ...roots], log: console.warn });
  return {
    entries: /** @type {Api.CatalogEntry[]} */ (outcome.entries ?? []),
    authority: outcome.ok ? 'authoritative' : 'degraded',
    diagnostics: outcome.diagnostics,
  };
};

/**
 * Returns a test for the files of the caches, whose every write would otherwise wake Vite's watcher.
 * @type {(ddc: Api.PluginPackDdcOptions | undefined) => (file: string) => boolean}
 */
function inCaches(ddc) {
  const roots = [ddc?.projectDdcRoot, ddc?.buildCacheRoot];
  const folders = roots.flatMap((root) => (root ? join(root, '/') : []));
  return (file) => folders.some((folder) => join(file, '/').startsWith(folder));
}

/**
 * The page's runtime imports only while its binding says `ready`, and the server holds requests until that is so.
 * @type {(binding: Api.RuntimeAssetBinding) => Api.RuntimeAssetBinding}
 */
const asReady = (binding) => ({ ...binding, status: 'ready', authority: undefined, diagnostics: undefined });

/** @type {(config: import('vite').ResolvedConfig, dir: string | undefined) => string} */
const outDirOf = (config, dir) => resolve(config.root, dir ?? config.build.outDir);

const VIRTUAL_MODULES = [RUNTIME, ASSETS, ASSETS_TYPES];

/** @type {typeof Api.pluginPack} */
export const pluginPack = (options = {}) => {
  /** @type {DevSession[]} While Vite restarts there are two. */
  let sessions = [];
  /** @type {Promise<Build> | undefined} */
  let build;
  /** @type {Build | undefined} The last build that has ended well. */
  let built;
  /** @type {Delivery | undefined} That of the output which Vite is writing. */
  let delivery;
  let stopWatching = () => {};

  function session() {
    const latest = sessions.at(-1);
    if (latest) return latest;
    const hint = 'call this after Vite has created its server';
    throw misconfigured('there is no dev server yet', { expected: 'a dev server', actual: 'none', hint });
  }

  /** @type {(config: import('vite').ResolvedConfig, inputs?: Set<string>) => Promise<Build>} */
  async function cooked(config, inputs) {
    build ??= Build.cook(config, options, inputs);
    built = await build;
    return built;
  }

  return {
    name: 'forgeax:pack',
    // The tooling has plugins of this rank that ask for the Catalog as they start.
    enforce: 'pre',
    runtimeBinding: () => sessions.at(-1)?.binding ?? options.runtimeBinding,

    async rebind(binding, roots, projectDdcRoot) {
      // A later binding keeps the DDC of the one before it, unless it is given another.
      const firstRoot = session().binding ? undefined : options.ddc?.projectDdcRoot;
      await session().bind(binding, roots, projectDdcRoot ?? firstRoot);
      return session().drain();
    },

    async ready() {
      await (build ?? session().ready());
    },

    catalogSnapshot: () => (sessions.at(-1) ?? built)?.rows() ?? [],
    readPluginDefinitions: async () => (sessions.at(-1) ?? (await build) ?? built ?? session()).pluginDefinitions(),
    // packcook looks at every file, so it needs no list of those that have changed.
    rebuildCatalogInPlace: async () => (await sessions.at(-1)?.rebuildInPlace()) ?? false,

    config() {
      return { server: { watch: { ignored: [inCaches(options.ddc)] } } };
    },

    async configureServer(server) {
      const opening = new DevSession(server, options);
      try {
        await opening.open();
      } catch (error) {
        await opening.close();
        throw error;
      }
      sessions.push(opening);
    },

    async closeBundle() {
      const closing = sessions.find(({ server }) => server.environments.client === this.environment);
      sessions = sessions.filter((other) => other !== closing);
      build = undefined;
      await closing?.close();
    },

    async resolveId(id) {
      if (id !== TRANSPORT) return VIRTUAL_MODULES.includes(id) ? resolved(id) : undefined;
      // The game's own copy of the engine is meant, and not one that lies beside this npm package.
      const importer = join(this.environment.config.root, 'index.html');
      // An SDK keeps its parts to itself, and offers them under its own name.
      return (
        (await this.resolve('@forgeax/engine-runtime', importer)) ?? this.resolve('@forgeax/engine/runtime', importer)
      );
    },

    async load(id) {
      const module = VIRTUAL_MODULES.find((name) => resolved(name) === id);
      if (!module) return undefined;
      const isDev = this.environment.mode === 'dev';
      const source = isDev ? session() : await cooked(this.environment.config);
      if (module === RUNTIME) return runtimeModule(source.binding && asReady(source.binding), isDev);
      const names = await source.names();
      return module === ASSETS ? assetsModule(names) : `export default ${JSON.stringify(assetsTypes(names))};`;
    },

    async buildStart() {
      const { config, mode } = this.environment;
      if (mode !== 'build' || config.consumer !== 'client') return;
      build = undefined; // With --watch, each round cooks again.
      stopWatching();
      const inputs = config.build.watch ? new Set() : undefined;
      try {
        const output = await cooked(config, inputs);
        await writeTypes(config.root, await output.names());
      } finally {
        const signal = join(config.root, '.forgeax/generated/packcook-watch');
        if (inputs) stopWatching = watchInputs(inputs, signal, (name) => this.addWatchFile(name));
      }
    },

    closeWatcher: () => stopWatching(),

    renderStart: {
      order: 'pre', // Vite empties its output in this hook.
      handler({ dir }) {
        const { config } = this.environment;
        if (config.consumer !== 'client' || !config.build.write) return;
        const outDir = outDirOf(config, dir);
        delivery = built?.deliveryTo(outDir);
        const isEmptied = config.build.emptyOutDir ?? outDir.startsWith(join(config.root, sep));
        if (isEmptied) delivery?.setAside();
      },
    },

    renderError() {
      delivery?.putBack();
    },

    async generateBundle() {
      const { config } = this.environment;
      if (config.consumer !== 'client') return;
      const output = await cooked(config);
      if (config.build.write) {
        // The Pack files reach the disk before the index that names them, and do not pass through memory.
        delivery?.complete();
      } else {
        for (const file of output.packFiles()) this.emitFile(file);
      }
      this.emitFile(output.indexFile());
    },
  };
};
