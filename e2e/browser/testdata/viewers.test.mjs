// The inspector's viewers show the cooked bytes, in each form that those can have.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { color, open, pixel, row, shows } from './chromium.mjs';
import { Game, GUIDS } from './game.mjs';
import { until } from './until.mjs';

const choose = (page, label, value) =>
  page.locator(`#viewer label:has(span:text-is("${label}")) select`).selectOption(value);
const view = (page, name) => page.click(`${row(GUIDS[name])} a`);
const canvas = (page, label = 'cooked') => page.locator(`#viewer canvas[aria-label*="${label}"]`);
const contentOf = (page, label) => canvas(page, label).evaluate((element) => element.toDataURL());
const widthOf = (page, label) => canvas(page, label).evaluate((element) => element.width);

const FORMS = [
  ['--target', 'current'],
  ['--target', 'current', '--profile', 'web', '--loader-features', 'zstd,clip-samples'],
  ['--target', 'studio-0.3', '--profile', 'web'],
];

for (const flags of FORMS) {
  test(`each kind is seen or heard with ${flags.join(' ')}`, async (t) => {
    const page = await open(t, await new Game(t).serve(...flags));

    // The two have one source, and each codec leaves its own error in it.
    const decibels = {};
    const pictures = new Set();
    for (const codec of ['etc1s', 'uastc']) {
      await view(page, codec);
      await shows(page, '#viewer', new RegExp(`Cooked: 64×64 ${codec.toUpperCase()}.*dB`, 's'));
      decibels[codec] = Number(/([\d.]+) dB/.exec(await page.innerText('#viewer'))[1]);
      pictures.add(await contentOf(page, 'cooked')).add(await contentOf(page, 'compare'));
    }
    assert.equal(pictures.size, 3);
    assert.ok(decibels.etc1s > 20 && decibels.uastc > decibels.etc1s + 3, JSON.stringify(decibels));

    await view(page, 'cloth');
    await choose(page, 'Beside', 'source');
    await until(() => color(page, 0.25, 0.75, 'compare'), 'b');
    for (const name of ['mesh', 'scene']) {
      await view(page, name);
      await until(() => Promise.all([color(page, 0.45, 0.4), color(page, 0.55, 0.65)]), ['r', 'rg']);
    }

    await view(page, 'clip');
    await until(async () => (await page.locator('#viewer output').innerText()) > '0.10', true);
    await page.locator('#viewer input').fill('0');
    await until(() => color(page, 0.45, 0.25), 'r');
    await page.locator('#viewer input').fill('1');
    await until(() => color(page, 0.45, 0.25), '-');
    await shows(page, '#viewer button >> nth=1', 'Play');

    await view(page, 'sound');
    await shows(page, '#viewer', /[\d.]+ seconds/);
    await page.locator('audio').evaluate((player) => player.play());
    await until(() => page.locator('audio').evaluate((player) => player.currentTime > 0), true);

    await view(page, 'sky');
    await until(() => color(page, 0.5, 0.5), 'rgb');
    await page.locator('#viewer input').fill('-4');
    await until(() => color(page, 0.5, 0.5), 'r');

    await view(page, 'font');
    await page.locator('#viewer input[type=text]').fill('I');
    await until(async () => (await widthOf(page)) < 40 && (await color(page, 0.5, 0.5)), '');
    await page.locator('#viewer input[type=text]').fill('Iж');
    await shows(page, '#viewer', /It lacks “ж”/);
    await view(page, 'atlas');
    await until(async () => (await widthOf(page)) > 100, true);
  });
}

test('a texture has zoom, channels, mips and a difference, which a link restores', async (t) => {
  const game = new Game(t).add('quarters.png');
  const rule = { match: '**/quarters.png', settings: { mipmap: true, downscaleMaxDimension: 16 } };
  game.save('packcook.json', JSON.stringify({ buildCacheRoot: '../cache', rules: [rule] }));
  const page = await open(t, `${await game.serve()}#asset=${GUIDS.quarters}`);
  await choose(page, 'Beside', 'source');
  await shows(page, '#viewer', /: none\. The source is 32×32/);
  assert.deepEqual([await widthOf(page, 'compare'), await widthOf(page)], [32, 16]);
  assert.match(await canvas(page).evaluate((element) => getComputedStyle(element).backgroundImage), /conic/);

  await choose(page, 'Channels', 'g');
  await choose(page, 'Mip', '1');
  await choose(page, 'Zoom', '32');
  await page.waitForURL(/scale=32/);
  await page.reload();
  await until(() => widthOf(page), 8);
  assert.deepEqual(await pixel(page, 0.9, 0.1), [255, 255, 255, 255]);
  assert.deepEqual(await pixel(page, 0.1, 0.9), [0, 0, 0, 255]);
  assert.equal((await canvas(page).boundingBox()).width, 16 * 32);
  await page
    .locator('.window')
    .last()
    .evaluate((pane) => pane.scrollTo(37, 0));
  await until(
    () =>
      page
        .locator('.window')
        .first()
        .evaluate((pane) => pane.scrollLeft),
    37,
  );

  await view(page, 'etc1s');
  await shows(page, '#viewer', /dB/);
  const source = await pixel(page, 0.5, 0.5, 'compare');
  const cooked = await pixel(page, 0.5, 0.5);
  const difference = source.map((value, i) => (i < 3 ? Math.min(8 * Math.abs(value - cooked[i]), 255) : 255));
  await choose(page, 'Beside', 'difference');
  await until(() => pixel(page, 0.5, 0.5, 'compare'), difference);
});

test('a model turns by pointer and by keyboard, and a link restores the view', async (t) => {
  const page = await open(t, `${await new Game(t).serve()}#asset=${GUIDS.scene}`, { reducedMotion: 'reduce' });
  await until(() => color(page, 0.45, 0.4), 'r');
  await canvas(page).focus();
  for (let i = 0; i < 10; i++) await page.keyboard.press('ArrowLeft');
  await until(() => color(page, 0.45, 0.4), '-');
  await page.waitForURL(/yaw=180/);
  await page.reload();
  await until(async () => (await widthOf(page)) > 1 && (await color(page, 0.45, 0.4)), '-');

  await canvas(page).hover();
  await page.mouse.down();
  await canvas(page).hover({ position: { x: 5, y: 200 }, force: true });
  await page.mouse.up();
  await until(() => color(page, 0.45, 0.4), 'r');

  await choose(page, 'Clip', GUIDS.clip);
  await shows(page, '#viewer', /Play.*0\.00 of 1\.00 s/s);
});

test('every route answers for every asset, whatever a link has put into its parameters', async (t) => {
  const routes = `${await new Game(t).serve()}/__pack/scopes/default/1/inspector`;
  const { assets } = await (await fetch(`${routes}/data.json`)).json();
  const names = ['level', 'stops', 'width', 'height', 'yaw', 'pitch', 'zoom', 'right', 'time', 'channels', 'text'];
  const answered = new Set();
  for (const route of ['facts', 'thumbnail', 'texture', 'loss', 'frame', 'text', 'sound']) {
    for (const value of ['', 'NaN', '-Inf', '99']) {
      const query = `${names.map((name) => `${name}=${value}`).join('&')}&of=difference&clip=${value && GUIDS.clip}`;
      for (const { guid, kind } of assets) {
        const response = await fetch(`${routes}/${route}/${guid}?${query}`);
        const body = await response.text();
        assert.ok([200, 422].includes(response.status), `${route} of a ${kind} with ${value}: ${body}`);
        if (response.ok) answered.add(route);
      }
    }
  }
  assert.equal(answered.size, 7);
  assert.equal((await fetch(`${routes}/texture/${GUIDS.level}`)).status, 404);
});
