import { readdirSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, createServer } from 'vite';
import { pluginPack } from 'vite-plugin-packcook';
import { cookers } from './tools/cookers.mjs';

export const calls = { imports: 0 };

export const importers = [
  {
    key: 'note',
    async import({ readSource, readSibling, subAssets: [{ guid }] }) {
      calls.imports++;
      const name = Buffer.from((await readSource()).value).toString();
      const [part] = await Promise.all([readSibling(name), readSibling('absent')]);
      const artifacts = { text: { mediaType: 'text/plain', bytes: part.value } };
      return {
        ok: true,
        value: {
          assets: [{ guid, kind: 'note', payload: { text: Buffer.from(part.value).toString() }, refs: [], artifacts }],
        },
      };
    },
  },
];

export function bindingOf(generation, base = '') {
  const scope = `${base}/__pack/scopes/orbit/${generation}`;
  const identity = {
    schemaVersion: 'runtime-asset-binding-v1',
    gameId: 'orbit',
    scopeId: 'orbit',
    generation,
    status: 'ready',
  };
  return { ...identity, catalogUrl: `${scope}/catalog.json`, importUrlBase: `${scope}/import`, packageUrlBase: base };
}

export const options = {
  roots: ['assets'],
  importers,
  cookers,
  runtimeBinding: bindingOf(1),
  ddc: { projectDdcRoot: resolve('.forgeax/ddc/v2') },
};

export async function serve(t, more = {}, config = {}) {
  const plugin = pluginPack({ ...options, ...more });
  const server = await createServer({
    configFile: false,
    logLevel: 'silent',
    server: { host: '127.0.0.1', port: 0 },
    plugins: [plugin],
    ...config,
  });
  t.after(() => server.close());
  await server.listen();
  return { plugin, server, url: `http://127.0.0.1:${server.httpServer.address().port}` };
}

export const viteBuild = (more, config) =>
  build({ configFile: false, logLevel: 'silent', plugins: [pluginPack({ ...options, ...more })], ...config });
export const isPack = (name) => /^(assets\/[0-9a-f]{32}\.|pack-index)/.test(name);
export const packFiles = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true })
      .filter((name) => isPack(name) && statSync(`${dir}/${name}`).isFile())
      .map((name) => [name, readFileSync(`${dir}/${name}`)]),
  );
