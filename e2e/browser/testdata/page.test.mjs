// The report behaves like a web page, with 20,000 assets.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { card, names, open, row, shows } from './chromium.mjs';
import { Game, GUIDS, materialOf, pack, prop } from './game.mjs';
import { until } from './until.mjs';

const LONG_NAME = 'a_very_long_name_with_no_space_in_it_such_as_exporters_write_LOD0_final_v2';

const game = new Game();
const many = Array.from({ length: 20_000 }, (_, n) => prop(1000 + n, `wall${n}`));
const users = Array.from({ length: 40 }, (_, n) => materialOf(200 + n, GUIDS.raw, n ? `user${n}` : LONG_NAME));
game.save('assets/many.pack.json', pack(...many)).save('assets/users.pack.json', pack(...users));
game.run('build');
const url = game.report();

const focused = (page) => page.evaluate(() => document.activeElement.dataset.key ?? document.activeElement.id);

test('the URL holds the view, through Back and a reload', async (t) => {
  const page = await open(t, url);
  await page.click(card('Unused'));
  await page.fill('#search', 'images/');
  await page.click('th a:text("Name")');
  await page.click(`${row(GUIDS.raw)} a`);
  await page.reload();
  assert.deepEqual(await names(page), ['etc1s.png', 'raw.png', 'uastc.png']);
  assert.equal(await page.inputValue('#search'), 'images/');
  await shows(page, '#details h2', 'raw.png');
  await shows(page, '#lists [aria-current]', /Unused/);
  await page.goBack();
  await page.waitForSelector('#details', { state: 'hidden' });
  await page.goBack();
  await until(() => names(page), ['raw.png', 'uastc.png', 'etc1s.png']);
  await page.goBack();
  await until(() => page.inputValue('#search'), '');
});

test('sorts are natural and reverse, and what is cut or empty says so', async (t) => {
  const page = await open(t, `${url}#q=wall`);
  await page.click('th a:text("Name")');
  assert.deepEqual((await names(page)).slice(8, 12), ['wall8', 'wall9', 'wall10', 'wall11']);
  await page.click('th a:text("Name")');
  assert.equal((await names(page))[0], 'wall19999');
  await shows(page, '#count', /The first 100 of 20,000 assets/);
  await page.click('#count a');
  assert.equal((await names(page)).length, 500);

  await page.click('.tile[title*=" more,"]');
  await shows(page, '#count', /of 19,940 assets/);
  await page.fill('#search', 'wave');
  await shows(page, '#count', /No asset matches “wave” in assets\/many\.pack\.json.*Show the 1 elsewhere/);
  await page.click('#count a');
  assert.deepEqual(await names(page), ['Wave']);

  await page.fill('#search', 'raw.png');
  await page.click('#rows a');
  await shows(page, '#facts', /Used by \(40\).*The first 30 are listed/s);
  await page.click('#facts a:text("Show more")');
  assert.equal(await page.locator('#facts li').count(), 40);
  await page.check('#exact');
  await shows(page, 'td.by-size', /^\d\d,\d\d\d B$/);
  assert.ok((await page.locator('*').count()) < 1000, 'the document does not grow with the assets');
});

test('it works by keyboard, with a focus that is seen', async (t) => {
  const page = await open(t, url);
  const stops = [];
  while (!stops.at(-1)?.startsWith('row') && stops.length < 30) {
    await page.keyboard.press('Tab');
    stops.push(await focused(page));
    assert.equal(await page.evaluate(() => getComputedStyle(document.activeElement).outlineWidth), '2px', stops.at(-1));
  }
  assert.equal(stops.filter((stop) => stop.startsWith('tile')).length, 1);
  await page.keyboard.press('ArrowDown');
  const second = await focused(page);
  await page.keyboard.press('Enter');
  await shows(page, '#details h2', (await names(page))[1]);
  assert.equal(await focused(page), second);
  await page.keyboard.press('Escape');
  await page.waitForSelector('#details', { state: 'hidden' });

  await page.focus('#map a');
  await page.keyboard.press('Enter');
  assert.match(await focused(page), /^tile/, 'the tile is gone, and another has the focus');
  await page.keyboard.press('/');
  await page.keyboard.type('wave');
  assert.deepEqual(await names(page), ['Wave']);
});

test('at 390 pixels names are whole, and details are in view', async (t) => {
  const page = await open(t, url, { viewport: { width: 390, height: 700 } });
  const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= 390);
  assert.ok(await fits());
  await page.fill('#search', 'a_very');
  const name = await page.locator('#rows a').boundingBox();
  assert.ok(name.width > 150 && name.x + name.width < 390 && (await fits()), JSON.stringify(name));
  await page.click('#rows a');
  const title = await page.locator('#details h2').boundingBox();
  assert.ok(title.y > 0 && title.y < 200 && title.x + title.width < 390, JSON.stringify(title));
  assert.equal(await focused(page), 'title');
  await page.click('text=Close');
  assert.match(await focused(page), /^row/);
});
