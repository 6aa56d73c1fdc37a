import { renameSync, writeFileSync } from 'node:fs';
import { after } from 'node:test';
import { chromium } from 'playwright-core';

const args = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
export const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
after(() => browser.close());

export async function open(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  const connected = page.waitForEvent('console', (message) => message.text() === '[vite] connected.');
  connected.catch(() => {});
  await page.goto(url);
  await page.waitForFunction(() => window.game);
  return Object.assign(page, { connected });
}

export function save(name, content) {
  writeFileSync('saving', content);
  renameSync('saving', name);
}
