import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { build, preview } from 'vite';
import { pluginPack, reloadAssetHost } from 'vite-plugin-packcook';
import { browser, open, save } from './chromium.mjs';
import { bindingOf, options, serve } from './game.mjs';

async function deltaOf(page, name, content) {
  await page.evaluate(() => game.deltas.splice(0));
  save(name, content);
  return (await page.waitForFunction(() => game.deltas[0])).jsonValue();
}

test('each edit arrives with new bytes, and only a recovery reloads the page', async (t) => {
  const { plugin, url } = await serve(t);
  const page = await open(t, url);
  await page.connected;
  const state = () => page.evaluate(() => [game.loadedAt, game.rows.size]);
  const first = await state();
  assert.ok(first[1] > 20);
  assert.deepEqual(await page.evaluate(() => [game.transport.binding.scopeId, game.asset('out').kind]), [
    'orbit',
    'prop',
  ]);

  const buffer = readFileSync('assets/models/flag.bin');
  buffer[buffer.length - 4] ^= 1;
  for (const [file, content, source] of [
    ['assets/textures/crate.png', readFileSync('other.png'), 'assets/textures/crate.png'],
    ['assets/models/flag.bin', buffer, 'assets/models/flag.gltf'],
    ['lib/help.ts', 'export const n = 2;', 'assets/props/helped.pack.ts'],
    [
      'assets/shaders/light.wgsl',
      '#define_import_path game::light\nfn luminance(c: vec3f) -> f32 { return c.g; }',
      'assets/glow.pack.json',
    ],
    ['assets/part.txt', 'two', 'assets/note.note'],
  ]) {
    const contentNow = () => page.evaluate((source) => game.content(source), source);
    const before = await contentNow();
    const { changed } = await deltaOf(page, file, content);
    assert.ok(changed.some((row) => row.sourcePath === source));
    assert.notEqual(await contentNow(), before, file);
  }

  const level = readFileSync('assets/levels/yard.pack.json');
  const degraded = await deltaOf(page, 'assets/levels/yard.pack.json', '{"assets": [');
  assert.deepEqual(
    [degraded.authority, degraded.removed, plugin.runtimeBinding().status],
    ['degraded', [], 'degraded'],
  );
  assert.match(degraded.diagnostics[0].message, /^assets\/levels\/yard.pack.json:1:/);
  assert.match(await page.evaluate(() => game.content('assets/levels/yard.pack.json')), /entities/);
  await assert.rejects(plugin.ready(), /yard.pack.json/);
  assert.deepEqual(await state(), first);
  save('assets/levels/yard.pack.json', level);
  await page.waitForFunction((before) => window.game && game.loadedAt !== before, first[0]);
  await plugin.ready();
});

test('reloadAssetHost reloads the page for any saved source, under a base', async (t) => {
  const { url } = await serve(
    t,
    { refresh: reloadAssetHost(), runtimeBinding: bindingOf(1, '/play'), producerReadiness: 'on-demand' },
    { base: '/play/' },
  );
  const page = await open(t, `${url}/play/`);
  await page.connected;
  assert.match(await page.evaluate(() => game.content('assets/note.note')), /two/);
  const loadedAt = await page.evaluate(() => game.loadedAt);
  save('assets/notes.md', 'changes no row');
  await page.waitForFunction((before) => window.game && game.loadedAt !== before, loadedAt);
});

test('the inspector works behind Vite, under a base, and follows a rebind', async (t) => {
  const { plugin, url } = await serve(t, { runtimeBinding: bindingOf(1, '/play') }, { base: '/play/' });
  const page = await browser.newPage();
  t.after(() => page.close());
  const problems = [];
  page.on('pageerror', (error) => problems.push(error));
  const isDrawn = () => document.querySelector('#viewer canvas[aria-label*="cooked"]')?.width > 1;
  await page.goto(`${url}/play/__pack/`);
  await page.waitForSelector('text=orbit, generation 1');
  await page.waitForFunction(() => [...document.images].some((image) => image.naturalWidth > 1));
  await page.click('#rows a:text-is("pickup.wav")');
  await page.waitForSelector('#viewer >> text=seconds');
  await page.click('#rows a:text-is("Yard")');
  await page.waitForFunction(isDrawn);

  await page.click('#rows a:text-is("crate.png")');
  const picture = readFileSync('assets/textures/crate.png');
  save('assets/textures/crate.png', '<img src=x onerror="alert(1)">');
  await page.waitForSelector('text=An import has failed');
  assert.match(await page.textContent('#problems'), /crate.png.*<img src=x.*image-format-unsupported/);
  save('assets/textures/crate.png', picture);
  await page.waitForFunction(isDrawn);

  await plugin.rebind(bindingOf(2, '/play'), ['assets']);
  await page.waitForSelector('text=orbit, generation 2');
  await page.waitForFunction(isDrawn);
  assert.equal(await page.textContent('#details h2'), 'crate.png');
  assert.deepEqual(problems, []);
});

test('a built game finds its assets from any folder', async (t) => {
  const config = { configFile: false, logLevel: 'silent', base: './' };
  await build({ ...config, plugins: [pluginPack(options)] });
  const server = await preview({ ...config, base: '/deep/', preview: { host: '127.0.0.1', port: 0 } });
  t.after(() => server.close());
  const page = await open(t, server.resolvedUrls.local[0]);
  assert.match(await page.evaluate(() => game.content('assets/note.note')), /two/);
  assert.deepEqual(await page.evaluate(() => [game.transport, game.asset('out').kind]), [undefined, 'prop']);
});
