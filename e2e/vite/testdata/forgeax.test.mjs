import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { preview } from 'vite';
import { open, save } from './chromium.mjs';

/** Runs one of the game's scripts, as its author does. */
const script = (name) => spawnSync(process.env.MANAGER, ['--silent', 'run', name], { encoding: 'utf8' });

function succeeds(name) {
  const { status, stdout, stderr } = script(name);
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

const load = (page, sourcePath) => page.evaluate((path) => game.load(path), sourcePath);

async function checkGame(page) {
  const { definitions, evidence, stages, other } = await page.evaluate(() => game.programs);
  const plugin = await load(page, 'assets/owner.pack.ts');
  assert.equal(plugin.payload.program, 'project:assets/owner.pack.ts#owner');
  assert.deepEqual(evidence, [plugin.publication]);
  const [{ definition, sourcePath, refs }] = definitions;
  assert.deepEqual(
    [definition.asset, definition.evidence, sourcePath, refs],
    [
      plugin.payload,
      { kind: 'publication', publication: evidence[0] },
      'assets/owner.pack.ts',
      [plugin.payload.config.level],
    ],
  );
  assert.deepEqual([...new Set(stages)], ['inventory', 'source', 'publish', 'ready']);
  assert.equal(other, 'passed on');

  assert.equal((await load(page, 'assets/crate.png')).payload.kind, 'texture');
  assert.equal((await load(page, 'assets/a.plate')).payload.by, 'the engine');
  assert.equal((await load(page, 'assets/a.wav')).payload.by, 'the project');
  assert.equal((await load(page, '@forgeax/engine/content/sky.pack.json')).payload.isSky, true);
}

test('the build of the tooling runs through the hook', async (t) => {
  assert.match(script('unhooked').stderr, /the engine's own plugin ran/);
  succeeds('build');
  const server = await preview({ configFile: false, logLevel: 'silent', preview: { host: '127.0.0.1', port: 0 } });
  t.after(() => server.close());
  await checkGame(await open(t, server.resolvedUrls.local[0]));
});

test('a command that never uses the hook fails, and any other keeps its status', () => {
  const { status, stderr } = script('doctor');
  assert.deepEqual([status, /`forgeax doctor` never asked for the Pack plugin/.test(stderr)], [1, true]);
  assert.equal(script('refuse').status, 7);
});

test('the daemon of the tooling serves an edit, and the page stays', { timeout: 120_000 }, async (t) => {
  const { url, pid } = JSON.parse(succeeds('dev'));
  t.after(async () => {
    process.kill(pid);
    while (existsSync('session.json')) await setTimeout(20);
  });
  assert.equal(JSON.parse(succeeds('dev')).pid, pid);
  const page = await open(t, url);
  await page.connected;
  await checkGame(page);
  const loadedAt = await page.evaluate(() => game.transport.binding.scopeId && game.loadedAt);

  const level = 'assets/level.pack.json';
  const text = readFileSync(level, 'utf8');
  const saved = async () => (await fetch(`${url}saved`)).json();
  const generationIn = (rows) => rows.find((row) => row.sourcePath === level).publication.generation;
  const shows = async (name) => {
    while ((await load(page, level).catch(() => {}))?.payload.name !== name) await setTimeout(20, undefined, t);
  };

  save(level, text.replace('first', 'second'));
  const unrebuilt = await (await fetch(`${url}__pack/scopes/orbit/1/catalog.json`)).json();
  assert.equal(generationIn(unrebuilt.entries), 1);
  const { published, rows } = await saved();
  assert.deepEqual([published, generationIn(rows)], [true, 2]);
  await shows('second');
  assert.equal((await saved()).published, false);

  save(level, '{');
  assert.equal((await saved()).published, false);
  save(level, text.replace('first', 'third'));
  assert.equal((await saved()).published, true);
  await shows('third');
  assert.equal(await page.evaluate(() => game.loadedAt), loadedAt);

  // Only a page that was opened while the file was broken has to start again.
  save(level, '{');
  await saved();
  const late = await open(t, url);
  await late.connected;
  await assert.rejects(load(late, level), /catalog-discontinuous/);
  const reloaded = late.waitForEvent('load');
  save(level, text);
  await saved();
  await reloaded;
});
