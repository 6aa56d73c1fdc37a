// The colours of the kinds, which are the same in every report.
import { totalBytes } from './catalog';
import type { Asset } from './data';
import { make } from './dom';

const HUES = new Map([
  ['texture', 250],
  ['mesh', 155],
  ['animation-clip', 60],
  ['audio', 330],
  ['scene', 20],
  ['material', 295],
  ['equirect', 205],
  ['font', 105],
]);

/** Any other kind gets a paler colour that follows from its name. */
export function colorOf(kind: string): string {
  const hue = HUES.get(kind);
  const ownHue = [...kind].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 0);
  return `--hue: ${hue ?? ownHue}; --chroma: ${hue ? 0.1 : 0.05}`;
}

export const dot = (kind: string) => make('i', { class: 'kind dot', style: colorOf(kind) });

/** Returns the bytes of each kind among some assets, largest first. */
export function bytesByKind(assets: Asset[]): { kind: string; bytes: number }[] {
  const groups = [...Map.groupBy(assets, (asset) => asset.kind)];
  const totals = groups.map(([kind, group]) => ({ kind, bytes: totalBytes(group) }));
  return totals.filter(({ bytes }) => bytes > 0).sort((a, b) => b.bytes - a.bytes);
}
