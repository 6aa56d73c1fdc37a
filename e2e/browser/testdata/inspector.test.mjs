// The inspector follows the project, and is plain about what has gone wrong.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { card, color, open, row, shows } from './chromium.mjs';
import { Game, GUIDS, guid, materialOf, pack, prop } from './game.mjs';
import { until } from './until.mjs';

test('a stopped server is plain to see, and the page goes on when it is back', async (t) => {
  const game = new Game(t);
  const url = await game.serve();
  const page = await open(t, url);
  await shows(page, '#status', /Live/);
  await game.stop();
  await shows(page, '#status', /The server has stopped/);
  game.add('quarters.png');
  await game.serve('--listen', new URL(url).host);
  await shows(page, row(GUIDS.quarters), /quarters\.png/);
  await shows(page, '#status', /Live/);
});

test('the open asset follows an edit, a break and its deletion, and the focus stays', async (t) => {
  const game = new Game(t).add('quarters.png');
  game.save('assets/m.pack.json', pack(materialOf(50, GUIDS.quarters, 'Tiles')));
  const page = await open(t, `${await game.serve()}#asset=${GUIDS.quarters}`);
  await until(() => color(page, 0.25, 0.25), 'r');
  await page.focus(`${row(GUIDS.sound)} a`);

  // The texture grows past the sound, so their rows change places.
  const picture = game.read('assets/quarters.png');
  game.save('assets/quarters.png', game.read('assets/images/etc1s.png'));
  await shows(page, 'figcaption >> nth=1', /Cooked: 64×64/);
  assert.equal(await page.evaluate(() => document.activeElement.textContent), 'beep.wav');

  game.save('assets/quarters.png', '<img src=x onerror="console.log(1)">');
  await shows(page, '#heading', /failed.*<img src=x/s);
  await shows(page, '#status', /An import has failed/);
  await shows(page, '#facts', /Used by \(1\)\s+Tiles/);
  await shows(page, card('Failed'), /1/);
  assert.equal(await page.locator('#viewer canvas').count(), 0);
  await page.click('text=Caches');
  await shows(page, '#footer', /Project DDC: in order/);

  game.save('assets/quarters.png', picture);
  await until(() => color(page, 0.75, 0.25), 'g');
  game.remove('assets/m.pack.json');
  game.remove('assets/quarters.png');
  await shows(page, '#details', /quarters\.png.*It is gone/s);
  assert.equal(await page.locator('#viewer canvas').count(), 0);
});

test('on demand, an asset cooks when it is opened, with all that it uses', async (t) => {
  const game = new Game(t).add('level.pack.json');
  const page = await open(t, await game.serve('--readiness', 'on-demand'));
  await shows(page, row(GUIDS.mesh), /not cooked yet/);
  assert.doesNotMatch(await page.innerText(row(GUIDS.mesh)), /unused|\b0 B/);
  await page.click(`${row(GUIDS.sound)} a`);
  await shows(page, '#viewer', /seconds/);
  await page.click(`${row(GUIDS.level)} a`);
  await until(() => color(page, 0.45, 0.4), 'r');
  await shows(page, row(GUIDS.sky), /not cooked yet/);
});

test('a broken Pack is in view wherever the page is scrolled, and new art gets a hint', async (t) => {
  const props = pack(...Array.from({ length: 100 }, (_, n) => prop(1000 + n, `wall${n}`)));
  const game = new Game(t).save('assets/props.pack.json', props);
  const page = await open(t, await game.serve());
  await page.locator('#count').scrollIntoViewIfNeeded();
  game.save('assets/props.pack.json', '{"assets": [');
  await shows(page, '#status', /Edits are held back.*assets\/props\.pack\.json:1/s);
  const box = await page.locator('#status').boundingBox();
  assert.ok(box.y >= 0 && box.y < 100 && (await page.evaluate(() => scrollY)) > 1000);
  await page.click('#status button');
  assert.ok((await page.locator('#problems').boundingBox()).y > 0);

  // The second image has no sidecar either, but a model reads it.
  game.save('assets/props.pack.json', props).save('assets/new.png', game.read('assets/images/raw.png'));
  game.save('assets/skin.png', game.read('assets/images/raw.png'));
  game.save('assets/tri.mtl', 'newmtl m\nmap_Kd skin.png\n');
  game.save('assets/tri.obj', 'mtllib tri.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n');
  game.run('import', 'assets/tri.obj');
  await shows(page, '#status', /Live.*art that is not imported/s);
  await until(() => page.locator('#problems b').allTextContents(), ['assets/new.png']);
  await shows(page, '#problems', /packcook import/);
  game.run('import', 'assets/new.png');
  await page.waitForSelector('#problems', { state: 'hidden' });
});

test('eight tabs of one window are all live', async (t) => {
  const game = new Game(t);
  const url = await game.serve();
  const tabs = [await open(t, url)];
  while (tabs.length < 8) {
    tabs.push(await tabs[0].context().newPage());
    await tabs.at(-1).goto(url);
  }
  game.save('assets/p.pack.json', pack(prop(50, 'Late')));
  for (const tab of tabs) await shows(tab, row(guid(50)), /Late/);
});
