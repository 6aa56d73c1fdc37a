// One Chromium with no GPU, and what the tests read from its pages.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { until } from './until.mjs';

const args = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const browser = await chromium.launch({ executablePath: `${process.env.BROWSER_FOLDER}/chromium`, args });
after(() => browser.close());

/** Opens a page in a window of its own. The test fails if a script throws, or if the page asks any other server. */
export async function open(t, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  const faults = [];
  context.on('weberror', (thrown) => faults.push(thrown.error().stack));
  context.on('console', (message) => {
    // A test may stop the server, and Chromium remarks on how the tests read pixels.
    if (!/^(Failed to load|Canvas2D)/.test(message.text())) faults.push(message.text());
  });
  context.on('request', (request) => {
    if (![new URL(url).origin, 'null'].includes(new URL(request.url()).origin)) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(url);
  await page.waitForSelector('#lists a', { state: 'attached' });
  return page;
}

export const shows = (page, selector, want) => until(() => page.locator(selector).innerText({ timeout: 1000 }), want);
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const names = (page) => texts(page, '#rows a');
export const row = (guid) => `#rows tr:has([data-key="row ${guid}"])`;
export const card = (title) => `#lists a:has(span:text-is("${title}"))`;

/** Returns the number in "12,345 B". */
export const bytesIn = (text) => Number(/([\d,]+) B/.exec(text)[1].replaceAll(',', ''));

/** Returns the red, green, blue and alpha of a viewer's picture, at some fractions of its width and height. */
export const pixel = (page, across, down, label = 'cooked') =>
  page
    .locator(`#viewer canvas[aria-label*="${label}"]`)
    .evaluate(
      (canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x * canvas.width, y * canvas.height, 1, 1).data],
      [across, down],
      { timeout: 1000 },
    );

/** Names the colour of such a pixel by its strong channels, or as "-" if nothing is there. */
export async function color(...place) {
  const channels = await pixel(...place);
  return channels[3] === 0 ? '-' : [...'rgb'].filter((_, i) => channels[i] > 110).join('');
}
