import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { get } from 'node:http';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { buildCatalogResult, SCRIPTABLE_PACK_CAPABILITY_MANIFEST } from 'vite-plugin-packcook';
import { bindingOf, calls, importers, isPack, options, packFiles, serve, viteBuild } from './game.mjs';

async function importsOf(work) {
  const before = calls.imports;
  await work();
  return calls.imports - before;
}

test('vite build emits the files of packcook build', async () => {
  writeFileSync(
    'plugins.mjs',
    "export { importers } from './game.mjs'; export { cookers } from './tools/cookers.mjs';",
  );
  for (const target of ['studio-0.3', 'current']) {
    const roots = target === 'current' ? ['assets'] : ['assets/textures', 'assets/models', 'assets/note.note'];
    writeFileSync('packcook.json', '{"plugins": ["plugins.mjs"]}');
    execFileSync(process.env.PACKCOOK, ['build', '--no-cache', '--out', target, '--target', target, ...roots]);
    rmSync('packcook.json');
    await viteBuild({ target, roots, runtimeBinding: target === 'current' ? undefined : options.runtimeBinding });
    assert.deepEqual(packFiles('dist'), packFiles(target));
  }
  const { output } = await viteBuild({ runtimeBinding: undefined }, { build: { write: false } });
  assert.deepEqual(
    Object.fromEntries(
      output.filter(({ fileName }) => isPack(fileName)).map((file) => [file.fileName, Buffer.from(file.source)]),
    ),
    packFiles('current'),
  );

  await viteBuild(
    { runtimeBinding: undefined },
    { build: { rolldownOptions: { output: [{ dir: 'first' }, { dir: 'second' }] } } },
  );
  assert.deepEqual([packFiles('first'), packFiles('second')], [packFiles('current'), packFiles('current')]);

  await viteBuild();
  const [bound, bare] = ['dist', 'current'].map((dir) => JSON.parse(readFileSync(`${dir}/pack-index.json`)));
  assert.deepEqual(
    [bound.entries.length, bound.scopeId, JSON.parse(readFileSync(`dist/${bound.entries[0].packageUrl}`)).scopeId],
    [bare.length, 'orbit', 'orbit'],
  );
  execFileSync(process.env.PACKCOOK, ['verify', '--catalog', 'dist/pack-index.json']);
  const { entries, authority } = await buildCatalogResult(['assets'], '', options);
  assert.deepEqual([entries, authority], [bare, 'authoritative']);
});

test('a profile gives the files of packcook build --profile', async () => {
  const roots = ['assets/textures', 'assets/models'];
  execFileSync(process.env.PACKCOOK, ['build', '--no-cache', '--out', 'web', '--profile', 'web', ...roots]);
  await viteBuild({ profile: 'web', roots, runtimeBinding: undefined }, { build: { outDir: 'vite-web' } });
  assert.deepEqual(packFiles('vite-web'), packFiles('web'));
  await assert.rejects(viteBuild({ profile: 'absent' }), /there is no profile "absent"/);
});

test('a build that fails names the file, and leaves the last output', async () => {
  const before = packFiles('dist');
  writeFileSync('assets/broken.pack.json', '{\n  "assets": ]');
  await assert.rejects(viteBuild(), /assets\/broken.pack.json:2:13/);
  assert.equal((await buildCatalogResult(['assets'], '/', options)).authority, 'degraded');
  rmSync('assets/broken.pack.json');
  assert.deepEqual(packFiles('dist'), before);
});

test('only a producer with an identity is cached, and only with a root', async (t) => {
  const cached = { ddc: { ...options.ddc, buildCacheRoot: resolve('cache') } };
  const identified = (identity) => ({ importers: [{ ...importers[0], cacheIdentity: () => identity }] });
  for (const [more, imports] of [
    [identified('1'), 1],
    [identified('1'), 1],
    [cached, 1],
    [cached, 1],
    [{ ...cached, ...identified('1') }, 1],
    [{ ...cached, ...identified('1') }, 0],
    [{ ...cached, ...identified('2') }, 1],
  ]) {
    assert.equal(await importsOf(() => viteBuild(more)), imports);
  }
  for (const round of [1, 2]) {
    const session = async () => {
      const { plugin, server } = await serve(t, cached);
      await plugin.ready();
      writeFileSync('lib/help.ts', `export const n = ${round}0;`);
      await plugin.ready();
      await server.close();
    };
    assert.equal(await importsOf(session), 1);
  }
});

/** Returns options with one more cooker, whose two rows each ship what `read` gives for a file of their own. */
function withReader(t, read, more = {}) {
  for (const name of ['a', 'b']) {
    const guid = `0190abcd-0000-7000-8000-00000000010${name}`;
    const row = { guid, kind: 'prop', execution: 'cooked', payload: { file: `lib/${name}.txt` }, refs: [] };
    writeFileSync(`lib/${name}.txt`, name);
    writeFileSync(
      `assets/${name}.pack.json`,
      JSON.stringify({ schemaVersion: '2.0.0', kind: 'internal-text-package', assets: [row] }),
    );
    t.after(() => rmSync(`assets/${name}.pack.json`));
  }
  const results = [];
  const cooker = {
    key: 'prop',
    ...more,
    async cook({ guid, source }) {
      const { text, sourceDependencies } = await read(source.file);
      results.push(text);
      return { guid, payload: { text }, refs: [], artifacts: {}, inputFingerprint: 'f', sourceDependencies };
    },
  };
  const ddc = { ...options.ddc, buildCacheRoot: mkdtempSync(resolve('cache-')) };
  /** Returns the texts that the cooker has made since this was last called. */
  const cooked = () => results.splice(0).sort();
  return { given: { cookers: [...options.cookers, cooker], ddc }, cooked };
}

test('what an inline cooker reads for itself is in its key', async (t) => {
  writeFileSync('lib/unit.txt', 'm');
  const read = async (file) => ({
    text: (await readFile(file, 'utf8')) + readFileSync('lib/unit.txt') + (process.env.SUFFIX ?? ''),
    sourceDependencies: [file],
  });
  const { given, cooked } = withReader(t, read, { cacheIdentity: () => '1' });
  for (const [edit, want] of [
    [() => {}, ['am', 'bm']],
    [() => {}, []],
    [() => writeFileSync('lib/a.txt', 'A'), ['Am']],
    [() => Object.assign(process.env, { SUFFIX: '!' }), ['Am!', 'bm!']],
    [() => writeFileSync('lib/unit.txt', 'km'), ['Akm!', 'bkm!']],
  ]) {
    edit();
    await viteBuild(given);
    assert.deepEqual(cooked(), want);
  }
});

test('the dev server follows what an inline cooker reads, and caches nothing that it may have kept', async (t) => {
  writeFileSync('lib/kept.txt', 'old');
  let kept;
  const read = async () => {
    kept ??= readFile('lib/kept.txt', 'utf8');
    return { text: await kept };
  };
  const { given, cooked } = withReader(t, read, { cacheIdentity: () => '1' });
  const { plugin, server } = await serve(t, given);
  for (const [file, want] of [
    ['lib/help.ts', ['old', 'old']],
    ['lib/kept.txt', ['old', 'old']],
    ['lib/help.ts', []],
  ]) {
    appendFileSync(file, ' ');
    await plugin.ready();
    assert.deepEqual(cooked(), want);
  }
  await server.close();
  kept = undefined; // This is as if Vite were started again.
  await viteBuild(given);
  assert.deepEqual(cooked(), ['old ', 'old ']);
});

test('an inline cooker that starts a program runs again at each save', async (t) => {
  const { given, cooked } = withReader(t, (file) => ({ text: String(execFileSync('cat', [file])) }));
  const { plugin } = await serve(t, given);
  await plugin.ready();
  cooked();
  writeFileSync('lib/a.txt', 'A');
  writeFileSync('lib/help.ts', 'export const n = 3;');
  await plugin.ready();
  assert.ok(cooked().includes('A'));
});

test('the host binds, rebinds and restarts', async (t) => {
  const { plugin, server, url } = await serve(t, { runtimeBinding: undefined });
  const answer = async (path) => {
    const response = await fetch(url + path);
    const { error, entries } = await response.json();
    return [response.status, error ?? entries.length];
  };
  assert.deepEqual(await answer(bindingOf(1).catalogUrl), [404, 'runtime-scope-unbound']);
  assert.deepEqual(await answer('/pack-index.json'), [404, 'global-runtime-scope-route-disabled']);
  assert.equal((await plugin.rebind(bindingOf(1), ['assets/sky'])).status, 'ready');
  assert.equal((await plugin.rebind(bindingOf(2), ['assets/textures'])).generation, plugin.runtimeBinding().generation);
  assert.deepEqual(await answer(bindingOf(1).catalogUrl), [410, 'runtime-scope-generation-expired']);
  assert.deepEqual(await answer(bindingOf(2).catalogUrl), [200, 2]);
  await assert.rejects(plugin.rebind({ ...bindingOf(3), scopeId: ' ' }, []), { code: 'config-invalid' });

  for (const [headers, status] of [
    [{ origin: url }, 200],
    [{ origin: 'https://other.example' }, 403],
    [{ host: 'other.example' }, 403],
  ]) {
    const { statusCode } = await new Promise((got) =>
      get(url + bindingOf(2).catalogUrl, { headers }, (response) => got(response.resume())),
    );
    assert.equal(statusCode, status, JSON.stringify(headers));
  }
  await server.restart();
  assert.equal((await plugin.rebind(bindingOf(1), ['assets/sky'])).status, 'ready');
});

test('the names of the assets follow the files', async (t) => {
  const { server } = await serve(t);
  const scene = {
    guid: '0190abcd-0000-7000-8000-0000000000ff',
    kind: 'scene',
    sourceKey: 'a "hall"',
    payload: { entities: { door: { components: {} } } },
    refs: [],
  };
  assert.equal((await server.ssrLoadModule('virtual:forgeax/assets')).asset(scene.sourceKey), undefined);
  writeFileSync(
    'assets/hall.pack.json',
    JSON.stringify({ schemaVersion: '2.0.0', kind: 'internal-text-package', assets: [scene] }),
  );
  while (!readFileSync('.forgeax/generated/assets.d.ts', 'utf8').includes('"a \\"hall\\"": readonly ["door"]'))
    await new Promise(setImmediate);
  const { asset, sceneEntityKeys } = await server.ssrLoadModule('virtual:forgeax/assets');
  assert.deepEqual([asset(scene.sourceKey).guid, sceneEntityKeys[scene.sourceKey]], [scene.guid, ['door']]);
});

test('misuse says what to do', async (t) => {
  await assert.rejects(serve(t, { ddc: undefined }), { code: 'ddc-project-root-required' });
  await assert.rejects(serve(t, { producerReadiness: 'lazy' }), { code: 'producer-readiness-invalid' });
  await assert.rejects(serve(t, { binary: './absent' }), /ENOENT.*\n.*go install/);
  await assert.rejects(viteBuild({ binary: '/bin/echo' }), /go install/);
  await assert.rejects(viteBuild({ ignorePath: () => assert.fail('a fault') }), /a fault.*\n.*ignorePath/);
});

test('the capability manifest is that of the program', () => {
  assert.deepEqual(SCRIPTABLE_PACK_CAPABILITY_MANIFEST, JSON.parse(readFileSync('capabilities.json')));
});
