// A copy of the gallery for one test, and the command that works on it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export const guid = (n) => `0190abcd-0000-7000-8000-${n.toString(16).padStart(12, '0')}`;

/** The GUIDs that package gallery and browser_test.go give. */
export const GUIDS = Object.fromEntries(
  Object.entries({
    ...{ raw: 1, etc1s: 2, uastc: 3, sky: 4, sound: 5, atlas: 6, font: 8, level: 90, quarters: 130 },
    ...{ mesh: 20, material: 21, scene: 22, cloth: 23, clip: 26 },
  }).map(([name, n]) => [name, guid(n)]),
);

export const pack = (...assets) => JSON.stringify({ schemaVersion: '2.0.0', kind: 'internal-text-package', assets });

export const prop = (n, name, payload = {}) => ({ guid: guid(n), kind: 'prop', name, payload, refs: [] });

export function materialOf(n, texture, name) {
  const passes = [{ name: 'Forward', program: { module: 'forgeax::default-unlit' } }];
  const payload = { passes, values: { baseColorTexture: { texture: 0 } } };
  return { guid: guid(n), kind: 'material', name, payload, refs: [texture] };
}

export class Game {
  dir = resolve(mkdtempSync('game-'));

  constructor(t) {
    this.t = t;
    cpSync('game', this.dir, { recursive: true });
    this.save('packcook.json', '{"buildCacheRoot": "../cache"}');
  }

  path = (name) => resolve(this.dir, name);
  read = (name) => readFileSync(this.path(name));
  run = (...args) => execFileSync(process.env.PACKCOOK, args, { cwd: this.dir, encoding: 'utf8' });

  save(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path('saving'), content);
    renameSync(this.path('saving'), this.path(name));
    return this;
  }

  /** Adds some of the spare files, each with its sidecar. */
  add(...names) {
    for (const name of names) {
      for (const file of name.endsWith('.json') ? [name] : [name, `${name}.meta.json`]) {
        this.save(`assets/${file}`, readFileSync(`spare/${file}`));
      }
    }
    return this;
  }

  remove(source) {
    for (const file of [source, `${source}.meta.json`]) rmSync(this.path(file), { force: true });
  }

  /** Returns the URL of the report of the last build. */
  report(...flags) {
    this.said = this.run('report', ...flags);
    return pathToFileURL(this.path('pack-report.html')).href;
  }

  /** Starts the dev server, and returns its URL. */
  async serve(...flags) {
    const args = ['serve', '--json', '--listen', '127.0.0.1:0', '--project-ddc-root', 'ddc', ...flags];
    const server = spawn(process.env.PACKCOOK, args, { cwd: this.dir, stdio: ['ignore', 'pipe', 'ignore'] });
    const ended = once(server, 'exit');
    this.stop = () => server.kill() && ended;
    this.t.after(this.stop);
    const [line] = await once(server.stdout, 'data');
    return JSON.parse(line).url;
  }
}
