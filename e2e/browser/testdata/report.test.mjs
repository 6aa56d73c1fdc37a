// The report says only what is true.
import assert from 'node:assert/strict';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { test } from 'node:test';
import { bytesIn, card, names, open, row, shows, texts } from './chromium.mjs';
import { Game, GUIDS, guid, materialOf, pack } from './game.mjs';

const titlesOf = (page, selector) => page.locator(selector).evaluateAll((all) => all.map((tile) => tile.title));

test('a model that no level uses is unused, and a copy is half of a pair', async (t) => {
  const game = new Game(t).add('level.pack.json', 'spare.glb');
  game.save('assets/images/raw - Copy.png', game.read('assets/images/raw.png'));
  game.save(
    'assets/images/raw - Copy.png.meta.json',
    `${game.read('assets/images/raw.png.meta.json')}`.replace(GUIDS.raw, guid(77)),
  );
  game.run('build');
  const page = await open(t, game.report());
  await shows(page, '#status', /up to date with its sources/);

  await page.click(card('Unused'));
  await page.fill('#search', '.glb');
  assert.deepEqual(new Set(await texts(page, 'td.by-source')), new Set(['assets/spare.glb']));
  assert.ok((await texts(page, 'td.by-kind')).includes('scene'));

  await page.click(card('Copies'));
  await page.fill('#search', 'images/');
  assert.deepEqual(await names(page), ['raw - Copy.png', 'raw.png']);
  await shows(page, row(GUIDS.raw), /same as raw - Copy\.png/);
  assert.equal(await page.locator('#rows tr.set').count(), 1);
});

test('the map has each folder, each kind and the index, and they add up to the output', async (t) => {
  const game = new Game(t).add('panels.glb');
  game.run('build');
  const page = await open(t, `${game.report()}#exact=1`);
  const files = readdirSync(game.path('dist/assets')).map((name) => `dist/assets/${name}`);
  const sizeOf = (name) => statSync(game.path(name)).size;
  const total = [...files, 'dist/pack-index.json'].reduce((sum, name) => sum + sizeOf(name), 0);
  const sum = (sizes) => sizes.reduce((all, size) => all + bytesIn(size), 0);
  assert.equal(bytesIn(await page.innerText(card('Everything'))), total);
  assert.equal(sum(await titlesOf(page, '#legend > *')), total);
  assert.equal(bytesIn(await page.getAttribute('.tile[title^="index"]', 'title')), sizeOf('dist/pack-index.json'));

  // The font takes up most of the map, and its folder still has a tile.
  await page.fill('#search', 'assets/');
  const inFolder = sum(await texts(page, 'td.by-size'));
  assert.equal(bytesIn(await page.getAttribute('.tile[title^="assets,"]', 'title')), inFolder);
  await page.click('.tile[title^="assets,"]', { position: { x: 10, y: 8 } });
  await shows(page, '#trail', /All.*assets/s);

  await page.check('#byKind');
  await page.click('.tile[title^="texture,"]', { position: { x: 10, y: 8 } });
  assert.deepEqual(new Set(await texts(page, 'td.by-kind')), new Set(['texture']));

  await page.fill('#search', 'panels');
  const [first, second] = (await texts(page, 'td.by-size')).map(bytesIn);
  assert.ok(first > 64 * 64 * 4 && second < 1000, `two equal images weigh ${first} and ${second}`);
});

for (const target of ['current', 'studio-0.3']) {
  test(`a clip is found by its name, links have kinds, and there are codecs and pictures, for ${target}`, async (t) => {
    const hostile = '</script><img src=x onerror="console.log(1)"><!--';
    const game = new Game(t).save(
      'assets/m.pack.json',
      pack(materialOf(50, GUIDS.etc1s, hostile), materialOf(51, GUIDS.raw)),
    );
    game.run('build', '--target', target, '--profile', 'web', '--out', 'web');
    const page = await open(t, game.report('--catalog', 'web'));
    await shows(page, '#status', /not compared with its sources/);
    await shows(page, '#summary', new RegExp(`${target} · profile web`));
    for (const [name, codec] of [
      ['raw', 'raw rgba8unorm-srgb'],
      ['etc1s', 'ETC1S'],
      ['uastc', 'UASTC'],
    ]) {
      await shows(page, row(GUIDS[name]), new RegExp(`64×64 ${codec}`));
    }
    for (const name of ['etc1s', 'atlas', 'font', 'sky', 'mesh', 'scene', 'material']) {
      assert.ok(await page.locator(`${row(GUIDS[name])} img`).evaluate((image) => image.naturalWidth), name);
    }
    await page.click(`${row(GUIDS.etc1s)} a`);
    await shows(page, '#facts', /On the GPU\s+5\.5 kB \(5,488 B\)/);
    await shows(page, '#facts li', /material · assets\/m\.pack\.json/);
    await page.click('#facts li a');
    assert.equal(await page.textContent('#details h2'), hostile);

    await page.fill('#search', 'wave');
    assert.deepEqual(await names(page), ['Wave']);
  });
}

test('with a baseline it gives the download, and sizes before and after', async (t) => {
  const game = new Game(t).add('quarters.png');
  game.run('build');
  game.run('gate', '--write-baseline', 'baseline.json');
  game.remove('assets/beep.wav');
  game.save('assets/quarters.png', game.read('assets/images/raw.png'));
  game.run('build');
  const diff = JSON.parse(game.run('diff', '--baseline', 'baseline.json', '--json'));
  const page = await open(t, `${game.report('--baseline', 'baseline.json')}#list=changes&exact=1`);
  assert.equal(bytesIn(await page.innerText(card('Since the baseline'))), diff.patchSentBytes);
  await shows(page, row(GUIDS.sound), /removed.*8,\d+ B → gone/s);
  await shows(page, row(GUIDS.quarters), /changed.*cause: source.*4,\d+ B → 1\d,\d+ B/s);
  assert.doesNotMatch((await titlesOf(page, '.tile')).join(), /beep/);
  await shows(page, '#status', /gate would fail/);
  game.report('--baseline', 'baseline.json', '--allow-lost', GUIDS.sound);
  await page.reload();
  await shows(page, '#status', /up to date/);
});

test('a missing file and an edited source are told as the gate tells them', async (t) => {
  const game = new Game(t);
  game.run('build');
  const { artifacts } = JSON.parse(game.run('lookup', GUIDS.sound, '--json'));
  rmSync(game.path(`dist/assets/${artifacts.source.descriptor.path}`));
  game.save('assets/images/raw.png', game.read('assets/images/etc1s.png'));
  const page = await open(t, game.report());
  assert.match(game.said, /gate would fail/);
  await shows(page, '#status', /The gate would fail.*2 errors/s);
  let gate;
  assert.throws(
    () => game.run('gate', '--json'),
    (error) => {
      gate = JSON.parse(error.stdout);
      return true;
    },
  );
  assert.deepEqual((await texts(page, '#problems code')).sort(), gate.diagnostics.map(({ code }) => code).sort());
  await shows(page, row(GUIDS.sound), /error/);
  await page.click('#problems a:text("raw.png")');
  await shows(page, '#heading', /is stale/);
});

test('a project that cannot be read still gets its report', async (t) => {
  const game = new Game(t);
  game.run('build');
  game.save('packcook.json', '{"plugins": ["gone.mjs"], "buildCacheRoot": "../cache"}');
  const page = await open(t, game.report());
  await shows(page, '#problems', /gone\.mjs/);
});
