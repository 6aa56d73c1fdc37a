// The foot of the page: the gate's checks in a report, and the state of the caches in the inspector.
import type { Data } from './data';
import { byId, make, update } from './dom';
import { askJson, ROUTES } from './server';
import { count, joined, number, size } from './words';

interface Layer {
  kind: string;
  health: string;
  entries: number;
  bytes: number;
  actions: { kind: string; reason?: string }[];
}

export function showChecks({ checks = [], unpictured }: Data): void {
  const lines = checks.map(({ name, ok, summary }) =>
    make('p', {}, make('mark', { class: ok ? 'added' : 'blocking' }, ok ? 'passed' : 'failed'), ` ${name}: ${summary}`),
  );
  const cut = `To keep this file small, ${count(unpictured ?? 0, 'smaller asset')} got no thumbnail.`;
  update(byId('footer'), ...lines, Boolean(unpictured) && make('p', {}, cut));
}

/** Adds a section that reads the caches each time that it is opened, since that means walking them. */
export function offerCaches(): void {
  const lines = make('div');
  const section = make('details', {}, make('summary', {}, 'Caches'), lines);
  section.addEventListener('toggle', async () => {
    if (!section.open) return;
    const texts = await askJson<{ layers: Layer[] }>(`${ROUTES}caches.json`).then(
      ({ layers }) => layers.map(describe),
      (error: Error) => [`They cannot be read: ${error.message}.`],
    );
    update(lines, ...texts.map((text) => make('p', {}, text)));
  });
  byId('footer').append(section);
}

function describe({ kind, health, entries, bytes, actions }: Layer): string {
  // A layer's health also counts the assets that failed to cook, which is no fault of the cache.
  const faults = actions.filter((action) => action.kind === 'cold-rebuild' || health === 'blocked');
  const state = joined('; ', ...faults.map((fault) => fault.reason)) || 'in order';
  return `${kind === 'build' ? 'Build cache' : 'Project DDC'}: ${state}. Entries: ${number(entries)}, ${size(bytes)}.`;
}
