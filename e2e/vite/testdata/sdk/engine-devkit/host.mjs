// Configures Vite as the SDK's tooling does, and uses the same methods of the Pack plugin at the same moments.
import { cpSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { imageImporter, plateImporter } from '@forgeax/engine-image';
import { ONLY_IN_THE_ENGINE, pluginPack } from '@forgeax/engine-vite-plugin-pack';

const PROGRAMS = 'virtual:programs';
const scope = '/__pack/scopes/orbit/1';
const runtimeBinding = {
  schemaVersion: 'runtime-asset-binding-v1',
  gameId: 'orbit',
  scopeId: 'orbit',
  generation: 1,
  status: 'ready',
  catalogUrl: `${scope}/catalog.json`,
  importUrlBase: `${scope}/import`,
  packageUrlBase: '',
};

/** The tooling's stand-in for an importer of the project's, which runs elsewhere. */
const projectsAudioImporter = {
  key: 'audio',
  import: ({ subAssets: [{ guid }] }) => ({
    ok: true,
    value: { assets: [{ guid, kind: 'prop', payload: { by: 'the project' }, refs: [], artifacts: {} }] },
  }),
};

/** Gives the page each plugin's definition, with the evidence that the tooling works out from the rows. */
function programs(pack, stages) {
  let definitions;
  const read = async () => {
    definitions = await pack.readPluginDefinitions();
  };
  return {
    name: 'programs',
    enforce: 'pre',
    configureServer: () => pack.ready().then(read),
    buildStart: { order: 'post', sequential: true, handler: read },
    resolveId: (id) => (id === PROGRAMS ? id : undefined),
    async load(id) {
      if (id !== PROGRAMS) return undefined;
      if (this.environment.mode === 'dev') await pack.ready();
      const evidence = definitions.map(({ definition }) => {
        const row = pack.catalogSnapshot().find(({ guid }) => guid === definition.guid);
        const { generation, digest, outputSetDigest } = row.publication;
        return { scopeId: runtimeBinding.scopeId, generation, digest, outputSetDigest };
      });
      return `export default ${JSON.stringify({ definitions, evidence, stages, other: ONLY_IN_THE_ENGINE })};`;
    },
  };
}

/** The host watches for itself. A request for /saved stands for its watcher, so that a test decides when it fires. */
function rebuilds(pack, game) {
  return {
    name: 'rebuilds',
    configureServer(server) {
      server.middlewares.use('/saved', async (_, response) => {
        const published = await pack.rebuildCatalogInPlace([join(game, 'assets')]);
        response.end(JSON.stringify({ published, rows: pack.catalogSnapshot() }));
      });
    },
  };
}

export function configFor(game) {
  const root = join(game, '.forgeax/generated');
  cpSync(join(import.meta.dirname, 'page'), root, { recursive: true });
  const library = join(import.meta.dirname, 'content');
  const stages = [];
  const pack = pluginPack({
    roots: [join(game, 'assets'), library],
    runtimeBinding,
    watch: false,
    ignorePath: (path) => basename(path) === 'shaders',
    sourceIdentityFor: (path) =>
      path.startsWith(library + sep) ? `@forgeax/engine/content/${relative(library, path)}` : relative(game, path),
    onProgress: (event) => stages.push(event.stage ?? 'source'),
    takeInitialSourceSnapshot: () => undefined,
    ddc: { buildCacheRoot: join(game, '.forgeax/ddc/build-cache'), projectDdcRoot: join(game, '.forgeax/ddc/v2') },
    importers: [imageImporter, plateImporter, projectsAudioImporter],
  });
  return {
    root,
    configFile: false,
    logLevel: 'warn',
    plugins: [pack, programs(pack, stages), rebuilds(pack, game)],
    server: { host: '127.0.0.1', port: 0, fs: { allow: [game] } },
    build: { outDir: join(game, 'dist'), emptyOutDir: true },
  };
}
