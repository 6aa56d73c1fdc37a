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
    ...[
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
    ],
    ...['animation-clip', 'animation-graph', 'audio', 'particle-effect', 'ies-profile'],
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
  const {
    entries = [],
    ok,
    diagnostics,
  } = await run(['catalog', `--base=${base}`, '--', ...roots], options, console.warn);
  return {
    entries: /** @type {Api.CatalogEntry[]} */ (entries),
    authority: ok ? 'authoritative' : 'degraded',
    diagnostics,
  };
};

/** Options of the engine's plugin that would change the Catalog, and so must not pass unnoticed. */
const UNSUPPORTED = {
  ignorePath: 'name the folders that you want as roots',
  sourceIdentityFor: 'set the option `project`',
};

/** @type {typeof Api.pluginPack} */
export const pluginPack = (options = {}) => {
  for (const [name, hint] of Object.entries(UNSUPPORTED))
    if (Reflect.get(options, name)) throw misconfigured('options that packcook has', name, hint);
  /** @type {DevSession[]} While Vite restarts there are two. */
  let sessions = [];
  /** @type {Promise<Build> | undefined} */
  let build;

  function session() {
    const latest = sessions.at(-1);
    if (!latest) throw misconfigured('a dev server', 'none', 'call this after Vite has created its server');
    return latest;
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
      await session().bind(
        binding,
        roots,
        projectDdcRoot ?? (session().binding ? undefined : options.ddc?.projectDdcRoot),
      );
      return session().drain();
    },

    async ready() {
      const { status, diagnostics = [] } = await session().drain();
      if (status !== 'ready') throw failure(diagnostics);
    },

    config() {
      const folders = [options.ddc?.projectDdcRoot, options.ddc?.buildCacheRoot].flatMap((root) =>
        root ? join(root, '/') : [],
      );
      /** @param {string} file */
      const isCached = (file) => folders.some((folder) => join(file, '/').startsWith(folder));
      return { server: { watch: { ignored: [isCached] } } };
    },

    async configureServer(server) {
      const opening = new DevSession(server, options);
      await opening.open().catch(async (error) => {
        await opening.close();
        throw error;
      });
      sessions.push(opening);
    },

    async closeBundle() {
      const closing = sessions.find(({ server }) => server.environments.client === this.environment);
      sessions = sessions.filter((other) => other !== closing);
      build = undefined;
      await closing?.close();
    },

    resolveId(id) {
      if (id === TRANSPORT)
        return this.resolve('@forgeax/engine-runtime', join(this.environment.config.root, 'index.html'));
      return [RUNTIME, ASSETS, ASSETS_TYPES].includes(id) ? resolved(id) : undefined;
    },

    async load(id) {
      if (![RUNTIME, ASSETS, ASSETS_TYPES].map(resolved).includes(id)) return undefined;
      const dev = this.environment.mode === 'dev';
      const source = dev ? session() : await cooked(this.environment.config);
      // The page's runtime imports only while its binding says `ready`, and the server holds requests until that is so.
      if (id === resolved(RUNTIME))
        return runtimeModule(
          source.binding && { ...source.binding, status: 'ready', authority: undefined, diagnostics: undefined },
          dev,
        );
      const names = await source.names();
      return id === resolved(ASSETS) ? assetsModule(names) : `export default ${JSON.stringify(assetsTypes(names))};`;
    },

    async buildStart() {
      const { config, mode } = this.environment;
      if (mode !== 'build' || config.consumer !== 'client') return;
      for (const root of options.roots ?? ['assets']) this.addWatchFile(resolve(projectOf(options), root));
      build = undefined;
      await writeTypes(join(config.root, '.forgeax/generated/assets.d.ts'), await (await cooked(config)).names());
    },

    async generateBundle({ dir }) {
      const { config } = this.environment;
      if (config.consumer !== 'client') return;
      const output = await cooked(config);
      // On the disk they go before the index that names them, and not through memory.
      if (config.build.write) output.deliver(dir ?? resolve(config.root, config.build.outDir));
      for (const file of [...(config.build.write ? [] : output.packFiles()), output.indexFile()]) this.emitFile(file);
    },
  };
};
