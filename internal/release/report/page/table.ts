// The table of the selected assets. It has only their first rows, which keeps it quick however many there are.
import { type Catalog, isRemoved, type Order } from './catalog';
import type { Asset } from './data';
import { byId, type Content, link, make, update } from './dom';
import { dot } from './kinds';
import { badges, sizeOf, summaryOf, thumbnail } from './notes';
import { chosenOrder, limits, searchTest } from './selection';
import { chosen, chosenNumber } from './state';
import { count, exactSize, joined, number, size } from './words';

const FIRST_ROWS = 100;
const MORE_ROWS = 400;

const COLUMNS: { order: Order; title: string; descends?: boolean }[] = [
  { order: 'name', title: 'Name' },
  { order: 'kind', title: 'Kind' },
  { order: 'source', title: 'Source' },
  { order: 'gpu', title: 'GPU', descends: true },
  { order: 'size', title: 'Size', descends: true },
];

export function showTable(catalog: Catalog, assets: Asset[]): void {
  const shown = assets.slice(0, Math.max(chosenNumber('rows'), FIRST_ROWS));
  const isInSets = !chosenOrder();
  const rows = shown.map((asset, i) => rowOf(catalog, asset, isInSets && asset.copies !== shown[i - 1]?.copies));
  update(byId('columns'), ...COLUMNS.map(heading));
  update(byId('rows'), ...rows);
  update(byId('count'), ...(assets.length > 0 ? countOf(shown.length, assets.length) : whyEmpty(catalog)));
}

function heading({ order, title, descends = false }: (typeof COLUMNS)[number]): HTMLElement {
  const isSorted = order === chosenOrder();
  const isReversed = Boolean(chosen('reverse'));
  const direction = descends === isReversed ? 'ascending' : 'descending';
  const choice = { sort: order, reverse: isSorted && !isReversed ? '1' : '' };
  const attributes = { class: `by-${order}`, scope: 'col', 'aria-sort': isSorted && direction };
  return make('th', attributes, link(`sort ${order}`, choice, {}, title));
}

function rowOf(catalog: Catalog, asset: Asset, startsSet: boolean): HTMLElement {
  const isChosen = asset.guid === chosen('asset');
  const words = make(
    'div',
    {},
    link(`row ${asset.guid}`, { asset: asset.guid }, { 'aria-current': isChosen }, asset.name),
    ...badges(catalog, asset),
    make('small', { class: 'where' }, dot(asset.kind), `${asset.kind} · ${asset.path}`),
    make('small', {}, summaryOf(catalog, asset)),
  );
  const { gpuBytes } = asset;
  return make(
    'tr',
    { class: joined(' ', isChosen && 'chosen', startsSet && 'set') },
    make('td', { class: 'by-name' }, make('div', {}, thumbnail(catalog, asset), words)),
    make('td', { class: 'by-kind' }, dot(asset.kind), asset.kind),
    make('td', { class: 'by-source' }, asset.path),
    make('td', { class: 'by-gpu', title: gpuBytes && exactSize(gpuBytes) }, gpuBytes ? size(gpuBytes) : ''),
    make('td', { class: 'by-size', title: sizeOf(asset, exactSize) }, sizeOf(asset)),
  );
}

function countOf(shown: number, all: number): Content[] {
  if (shown === all) return [`${count(all, 'asset')}.`];
  const more = Math.min(MORE_ROWS, all - shown);
  return [
    `The first ${number(shown)} of ${count(all, 'asset')}. `,
    link('more', { rows: String(shown + more) }, {}, `Show ${number(more)} more`),
  ];
}

/** Says what the search and the other choices are, and offers to drop those that hide a match. */
function whyEmpty(catalog: Catalog): Content[] {
  const search = chosen('q').trim();
  const within = limits().join(', ');
  const sentence = joined(' ', search ? `No asset matches “${search}”` : 'There is no asset', within && `in ${within}`);
  const matches = searchTest(catalog);
  const elsewhere = catalog.data.assets.filter((asset) => !isRemoved(asset) && matches(asset)).length;
  const offer = search ? `Show the ${number(elsewhere)} elsewhere` : 'Show everything';
  const everywhere = { list: '', kind: '', in: '', rest: '' };
  if (elsewhere > 0) return [`${sentence}. `, link('widen', everywhere, {}, offer)];
  return [`${sentence}. `, search && link('clear', { q: '' }, {}, 'Clear the search')];
}
