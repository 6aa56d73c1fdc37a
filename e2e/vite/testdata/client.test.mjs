import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { test } from 'node:test';
import { CATALOG_DELTA_EVENT, createCatalogClient } from 'vite-plugin-packcook/catalog-client';

const row = { guid: 'a', packageUrl: 'u', kind: 'mesh', sourcePath: 's' };
const delta = (more) => ({ added: [], changed: [], removed: [], ...more });

test('each listener gets each valid delta once', async (t) => {
  t.mock.method(console, 'error', () => {});
  const [hot, got, enumerate] = [new EventEmitter(), [], t.mock.fn(async () => [row])];
  const client = createCatalogClient(enumerate, hot);
  const stops = [client.subscribe(() => assert.fail()), client.subscribe((given) => got.push(given))];
  const valid = [
    delta({ added: [row] }),
    delta({ authority: 'degraded', diagnostics: [{ code: 'x' }], scopeId: 's', generation: 1 }),
  ];
  for (const given of [valid[0], ...valid]) hot.emit(CATALOG_DELTA_EVENT, structuredClone(given));
  const invalid = [
    null,
    delta({ removed: null }),
    delta({ added: [{ ...row, kind: '' }] }),
    delta({ added: [row], changed: [{ ...row, guid: 'A' }] }),
    delta({ changed: [{ ...row, revision: { digest: 'd', rootId: 'r', observedAt: -1 } }] }),
    delta({ scopeId: 's' }),
    delta({ authority: 'degraded', diagnostics: [{ code: 'x' }], removed: ['a'] }),
  ];
  for (const given of invalid) hot.emit(CATALOG_DELTA_EVENT, given);
  assert.deepEqual([got, client.desynchronized(), enumerate.mock.callCount()], [valid, true, invalid.length]);
  assert.deepEqual([await client.enumerate(), client.desynchronized()], [[row], false]);
  for (const stop of stops) stop();
  assert.equal(hot.listenerCount(CATALOG_DELTA_EVENT), 0);
});

test('with no channel it only enumerates', async () => {
  const client = createCatalogClient(async () => [row, row], undefined);
  client.subscribe(() => assert.fail())();
  await assert.rejects(client.enumerate(), { code: 'route-failed' });
});
