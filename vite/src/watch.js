// Has `vite build --watch` follow all that a build has read or looked for.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, sep } from 'node:path';

const POLL_MS = 250;

/**
 * Returns the inputs that lie under no other, since a watcher follows all that is under a folder.
 * @param {Set<string>} inputs In these, "folder/*" stands for the names in a folder.
 */
function outermost(inputs) {
  const names = new Set([...inputs].map((name) => (name.endsWith(`${sep}*`) ? dirname(name) : name)));
  /** @type {(name: string) => boolean} */
  const isCovered = (name) => dirname(name) !== name && (names.has(dirname(name)) || isCovered(dirname(name)));
  return [...names].filter((name) => !isCovered(name));
}

/**
 * Vite's watcher takes only files that exist. So the absent ones are polled, and a file that it does watch is written
 * when one of them appears. The result stops the polling.
 * @param {Set<string>} inputs
 * @param {string} signal The name for that file.
 * @param {(name: string) => void} watch
 */
export function watchInputs(inputs, signal, watch) {
  /** @type {string[]} */
  const absent = [];
  for (const name of outermost(inputs)) {
    if (existsSync(name)) watch(name);
    else absent.push(name);
  }
  mkdirSync(dirname(signal), { recursive: true });
  if (!existsSync(signal)) writeFileSync(signal, '');
  watch(signal);
  const polling = setInterval(() => {
    const appeared = absent.find((name) => existsSync(name));
    if (appeared === undefined) return;
    clearInterval(polling);
    writeFileSync(signal, appeared);
  }, POLL_MS).unref();
  return () => clearInterval(polling);
}
