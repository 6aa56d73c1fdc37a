// The Vite plugin. types/index.d.ts describes its exports; dev.js and build.js do the work of its two modes.
/** @import * as Api from '../types/index.js' */
import { join, resolve } from 'node:path';
import { Build } from './build.js';
import { DevSession } from './dev.js';
import { failure, misconfigured } from './errors.js';
import { projectOf, run } from './program.js';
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
  const outcome = await run(['catalog', `--base=${base}`, '--', ...roots], options, console.warn);
  return {
    entries: /** @type {Api.CatalogEntry[]} */ (outcome.entries ?? []),
    authority: outcome.ok ? 'authoritative' : 'degraded',
    diagnostics: outcome.diagnostics,
  };
};

/** These options of the engine's plugin would change the Catalog, so they must not pass unnoticed. Each has a hint. */
const UNSUPPORTED = {
  ignorePath: 'name the folders that you want as roots',
  sourceIdentityFor: 'set the option `project`',
};

/** @param {Api.PluginPackOptions} options */
function refuseUnsupported(options) {
  for (const [name, hint] of Object.entries(UNSUPPORTED)) {
    if (!Reflect.get(options, name)) continue;
    throw misconfigured(`packcook has no option ${name}`, {
      expected: 'options that packcook has',
      actual: name,
      hint,
    });
  }
}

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

const VIRTUAL_MODULES = [RUNTIME, ASSETS, ASSETS_TYPES];

/** @type {typeof Api.pluginPack} */
export const pluginPack = (options = {}) => {
  refuseUnsupported(options);
  /** @type {DevSession[]} While Vite restarts there are two. */
  let sessions = [];
  /** @type {Promise<Build> | undefined} */
  let build;

  function session() {
    const latest = sessions.at(-1);
    if (latest) return latest;
    const hint = 'call this after Vite has created its server';
    throw misconfigured('there is no dev server yet', { expected: 'a dev server', actual: 'none', hint });
  }

  /** @type {(config: import('vite').ResolvedConfig) => Promise<Build>} */
  function cooked(config) {
    build ??= Build.cook(config, options);
    return build;
  }

  return {
    name: 'forgeax:pack',
    runtimeBinding: () => sessions.at(-1)?.binding ?? options.runtimeBinding,

    async rebind(binding, roots, projectDdcRoot) {
      // A later binding keeps the DDC of the one before it, unless it is given another.
      const firstRoot = session().binding ? undefined : options.ddc?.projectDdcRoot;
      await session().bind(binding, roots, projectDdcRoot ?? firstRoot);
      return session().drain();
    },

    async ready() {
      const { status, diagnostics = [] } = await session().drain();
      if (status !== 'ready') throw failure(diagnostics);
    },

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

    resolveId(id) {
      if (id === TRANSPORT) {
        // The game's own copy of the engine is meant, and not one that lies beside this npm package.
        return this.resolve('@forgeax/engine-runtime', join(this.environment.config.root, 'index.html'));
      }
      return VIRTUAL_MODULES.includes(id) ? resolved(id) : undefined;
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
      for (const root of options.roots ?? ['assets']) this.addWatchFile(resolve(projectOf(options), root));
      build = undefined; // With --watch, each round cooks again.
      const output = await cooked(config);
      await writeTypes(config.root, await output.names());
    },

    async generateBundle({ dir }) {
      const { config } = this.environment;
      if (config.consumer !== 'client') return;
      const output = await cooked(config);
      if (config.build.write) {
        // The Pack files reach the disk before the index that names them, and do not pass through memory.
        output.deliver(dir ?? resolve(config.root, config.build.outDir));
      } else {
        for (const file of output.packFiles()) this.emitFile(file);
      }
      this.emitFile(output.indexFile());
    },
  };
};
