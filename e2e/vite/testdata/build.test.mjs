import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { build } from 'vite';
import { pluginPack } from 'vite-plugin-packcook';
import { importers, options, packFiles, viteBuild } from './game.mjs';

const few = { roots: ['assets/textures', 'assets/note.note'], runtimeBinding: undefined };
const rowsIn = (dir) => JSON.parse(readFileSync(`${dir}/pack-index.json`));

function withSettings(t, settings) {
  writeFileSync('packcook.json', JSON.stringify(settings));
  t.after(() => rmSync('packcook.json'));
}

test('a second build leaves in place the files that it wants, and no others', async (t) => {
  mkdirSync('public/assets', { recursive: true });
  t.after(() => rmSync('public', { recursive: true }));
  writeFileSync('public/assets/logo.txt', 'logo');
  const again = (more, settings) => viteBuild({ ...few, ...more }, { build: { outDir: 'again', ...settings } });
  await again();
  await setTimeout(20); // The clock of a file system moves in steps.
  const first = packFiles('again');
  const [kept, edited, deleted] = Object.keys(first)
    .sort()
    .map((name) => `again/${name}`);
  const stamp = () => statSync(kept).ctimeMs;
  const before = stamp();
  writeFileSync(edited, 'edited');
  rmSync(deleted);
  writeFileSync('again/assets/foreign.txt', '');

  await again({}, { emptyOutDir: false });
  assert.deepEqual([packFiles('again'), stamp(), existsSync('again/assets/foreign.txt')], [first, before, true]);
  await setTimeout(20);
  writeFileSync(edited, 'edited');
  await again();
  assert.deepEqual([packFiles('again'), stamp(), existsSync('again/assets/foreign.txt')], [first, before, false]);
  assert.equal(readFileSync('again/assets/logo.txt', 'utf8'), 'logo');

  const part = readFileSync('assets/part.txt');
  t.after(() => writeFileSync('assets/part.txt', part));
  writeFileSync('assets/part.txt', 'another');
  await again();
  await viteBuild(few, { build: { outDir: 'afresh' } });
  assert.deepEqual(packFiles('again'), packFiles('afresh'));
});

test('the Pack files follow assetsDir and renderBuiltUrl', async (t) => {
  const firstUrl = async (assetsDir, renderBuiltUrl) => {
    await viteBuild(few, { build: { outDir: 'placed', assetsDir }, experimental: { renderBuiltUrl } });
    return rowsIn('placed')[0].packageUrl;
  };
  assert.match(await firstUrl('static'), /^static\/assets\/\w+\.pack\.json$/);
  execFileSync(process.env.PACKCOOK, ['verify', '--catalog', 'placed/pack-index.json']);
  assert.ok(!existsSync('placed/assets'));
  assert.match(await firstUrl('v2/assets', () => ({ relative: true })), /^v2\/assets\/\w+\./);
  assert.match(await firstUrl('', (name) => `https://cdn.example/${name}`), /^https:..cdn.example\/assets\/\w+\./);
  await assert.rejects(
    firstUrl('', (name) => `/${name}?v=2`),
    /renderBuiltUrl/,
  );
  withSettings(t, { base: '/game' });
  assert.match(await firstUrl('static'), /^\/game\/static\/assets\//);
});

test('the settings of packcook.json win over those that a host passes by default', async (t) => {
  withSettings(t, { buildCacheRoot: 'named-cache', js: 'quickjs' });
  const ddc = { buildCacheRoot: resolve('hosts-cache') };
  const roots = ['assets/props/helped.pack.ts', 'assets/note.note'];
  const help = readFileSync('lib/help.ts');
  t.after(() => writeFileSync('lib/help.ts', help));
  writeFileSync('lib/help.ts', 'export const n = WebAssembly.validate.length;');
  await assert.rejects(viteBuild({ roots, ddc }), /WebAssembly/);
  writeFileSync('packcook.json', '{"buildCacheRoot": "named-cache"}');
  await viteBuild({ roots, ddc });
  assert.deepEqual([readdirSync('named-cache').length > 0, existsSync('hosts-cache')], [true, false]);
});

test('a snapshot has whole rows, whatever the form of the index', async () => {
  const rowsWith = async (loaderFeatures) => {
    const plugin = pluginPack({ ...options, ...few, loaderFeatures });
    await build({ configFile: false, logLevel: 'silent', plugins: [plugin], build: { outDir: 'tables' } });
    return plugin.catalogSnapshot();
  };
  const expanded = await rowsWith(['index-tables']);
  assert.equal(rowsIn('tables').schemaVersion, 'pack-index-tables/1');
  assert.deepEqual(expanded, await rowsWith([]));
});

test('--watch follows the roots of packcook.json, and files outside the roots', { timeout: 60_000 }, async (t) => {
  mkdirSync('art');
  withSettings(t, { roots: ['art', 'assets/props/helped.pack.ts', 'assets/note.note'] });
  const help = readFileSync('lib/help.ts');
  t.after(() => writeFileSync('lib/help.ts', help));
  const config = { build: { outDir: 'watched', watch: {} } };
  const watcher = await viteBuild({ roots: undefined, runtimeBinding: undefined, importers }, config);
  t.after(() => watcher.close());
  let outcomes = [];
  watcher.on('event', ({ code }) => outcomes.push(code));
  const until = async (isDone) => {
    while (!(outcomes.at(-1) === 'END' && isDone())) await setTimeout(20, undefined, { signal: t.signal });
    await setTimeout(100); // The watcher takes up its new files only after it has reported the end.
    outcomes = [];
  };
  const ships = (text) => Object.values(packFiles('watched')).some((bytes) => bytes.includes(text));
  await until(() => true);

  writeFileSync('lib/help.ts', 'export const n = 4242;');
  await until(() => ships('4242'));
  writeFileSync('lib/help.ts', "export { n } from './later';");
  await until(() => outcomes.includes('ERROR'));
  writeFileSync('lib/later.ts', 'export const n = 4343;');
  await until(() => ships('4343'));
  const asset = { guid: '0190abcd-0000-7000-8000-000000000777', kind: 'prop', payload: { n: 4444 }, refs: [] };
  const pack = { schemaVersion: '2.0.0', kind: 'internal-text-package', assets: [asset] };
  writeFileSync('art/new.pack.json', JSON.stringify(pack));
  await until(() => ships('4444'));
});
