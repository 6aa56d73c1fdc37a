// Usage: node vite.mjs VITE build|serve BINARY PROJECT SCRATCH
// Runs the plugin under the Vite in a folder. To serve, it prints what `packcook serve --json` does.
import { pathToFileURL } from 'node:url';
import { pluginPack } from '../vite/src/index.js';

const [folder, command, binary, project, scratch = ''] = process.argv.slice(2);
/** @type {typeof import('vite')} */
const vite = await import(pathToFileURL(`${folder}/dist/node/index.js`).href);
const scope = '/__pack/scopes/bench/1';
/** @type {import('../vite/types/index.js').RuntimeAssetBinding} */
const binding = {
  schemaVersion: 'runtime-asset-binding-v1',
  gameId: 'bench',
  scopeId: 'bench',
  generation: 1,
  status: 'ready',
  catalogUrl: `${scope}/catalog.json`,
  importUrlBase: `${scope}/import`,
  packageUrlBase: '',
};
const plugin = pluginPack({
  binary,
  project,
  runtimeBinding: binding,
  ddc: { buildCacheRoot: `${scratch}/cache`, projectDdcRoot: `${scratch}/ddc` },
});
const config = /** @type {const} */ ({ root: scratch, configFile: false, logLevel: 'error' });
if (command === 'build') {
  await vite.build({
    ...config,
    plugins: [plugin],
    build: { rolldownOptions: { input: 'virtual:forgeax/pack-runtime', onwarn() {} } },
  });
} else {
  const server = await (
    await vite.createServer({ ...config, plugins: [plugin], server: { host: '127.0.0.1', port: 0 } })
  ).listen();
  process.on('SIGINT', () => void server.close());
  console.log(JSON.stringify({ url: server.resolvedUrls?.local[0]?.slice(0, -1), binding }));
}
