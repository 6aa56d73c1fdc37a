// What is said and shown of an asset wherever it is listed.
import { type Catalog, isRemoved, wholeBytes } from './catalog';
import type { Asset, Change } from './data';
import { make } from './dom';
import { dot } from './kinds';
import { routeOf } from './server';
import { count, fromTo, joined, number, sentSize, size } from './words';

/** The kinds of which the dev server makes thumbnails. */
const PICTURED = ['texture', 'equirect', 'font', 'scene', 'mesh', 'material'];

/** Returns an asset's picture, or else a patch of its kind's colour. */
export function thumbnail(catalog: Catalog, asset: Asset): HTMLElement {
  const isLive = asset.stamp && !asset.lifecycle && PICTURED.includes(asset.kind);
  const src = isLive ? routeOf('thumbnail', asset) : catalog.data.thumbnails?.[asset.thumbnail ?? -1];
  const frame = (content: HTMLElement) => make('span', { class: 'thumbnail', 'data-of': asset.guid }, content);
  if (!src) return frame(dot(asset.kind));
  // The checkerboard must lie only under the texture, or it would look like transparency.
  const { width = 0, height = 0 } = asset.texture ?? {};
  const share = (side: number) => `${(100 * side) / Math.max(width, height)}%`;
  const shape = width > 0 && { class: 'checkered', style: `width: ${share(width)}; height: ${share(height)}` };
  return frame(make('img', { loading: isLive ? 'lazy' : 'eager', src, alt: '', ...shape }));
}

/** Returns the words that stand out beside an asset's name. */
export function badges(catalog: Catalog, asset: Asset): HTMLElement[] {
  const badge = (className: string, text: string) => make('mark', { class: className }, text);
  const hasError = catalog.errors(asset).length > 0 && !isRemoved(asset);
  return [
    asset.lifecycle === 'failed' ? badge('blocking', 'failed') : hasError && badge('blocking', 'error'),
    asset.lifecycle === 'missing' && badge('', 'not cooked yet'),
    asset.change && badge(asset.change.sort, asset.change.sort),
    asset.isLevel && badge('', 'level'),
    asset.unused && catalog.hasLevels && badge('warning', 'unused'),
  ].filter((made) => made instanceof HTMLElement);
}

/** Words an asset's size, and before that its earlier one. A change is of all its files, shared or not. */
export function sizeOf(asset: Asset, words = size): string {
  const { change } = asset;
  if (asset.lifecycle) return '–';
  if (!change || change.sort === 'added') return words(asset.bytes);
  const before = change.bytesBefore ? words(change.bytesBefore) : '?';
  return `${before} → ${isRemoved(asset) ? 'gone' : words(wholeBytes(asset))}`;
}

export function causesOf({ causes = [], from, was }: Change): string {
  const inputs = causes.filter((cause) => cause !== 'moved');
  return joined(
    '; ',
    inputs.length > 0 && `cause: ${inputs.join(', ')}`,
    from && `moved from ${from}`,
    was && `was a ${was}`,
  );
}

/** Words what a scene costs a new player, with all that it loads. */
export function costOf({ data }: Catalog, { cost, costBefore: before }: Asset): string {
  if (!cost) return '';
  const sent = (bytes: number) => sentSize(bytes, data.sentIsEstimate);
  const download = fromTo(before && sent(before.sentBytes), sent(cost.sentBytes));
  const requests = fromTo(before && number(before.requests), number(cost.requests));
  const gpu = fromTo(before && size(before.gpuBytes), size(cost.gpuBytes));
  return `${download} in ${requests} requests, ${gpu} on the GPU`;
}

export const formatOf = ({ texture, encoding }: Asset) =>
  joined(' ', texture?.width && `${texture.width}×${texture.height}`, encoding);

/** Returns the line under an asset's name. */
export function summaryOf(catalog: Catalog, asset: Asset): string {
  const copies = catalog.copies(asset);
  const twin = copies.length === 2 && copies.find((copy) => copy !== asset);
  return joined(
    ' · ',
    asset.change && causesOf(asset.change),
    formatOf(asset),
    asset.cost && `loads ${costOf(catalog, asset)}`,
    twin ? `same as ${twin.name}` : copies.length > 0 && `same as ${count(copies.length - 1, 'other')}`,
    asset.sharedBytes && `shares ${size(asset.sharedBytes)}`,
  );
}
