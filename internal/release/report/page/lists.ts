// The lists of assets that the reader can choose among, and the cards that stand for them.
import { type Catalog, isRemoved, totalBytes } from './catalog';
import type { Asset, Data } from './data';
import { byId, link, make, update } from './dom';
import { chosen } from './state';
import { count, joined, number, sentSize, size } from './words';

export interface List {
  /** Its name in the URL. */
  name: string;
  title: string;
  has(asset: Asset): boolean;
  /** The figure on its card, and the words under that. */
  card(assets: Asset[], catalog: Catalog): [figure: string, caption: string];
  about?(catalog: Catalog): string;
  isOffered?(data: Data): boolean;
}

const EVERYTHING: List = {
  name: '',
  title: 'Everything',
  has: (asset) => !isRemoved(asset),
  card: (assets, { data }) => [size(data.totalBytes), `${count(assets.length, 'asset')} and the index`],
};

const UNUSED: List = {
  name: 'unused',
  title: 'Unused',
  has: (asset) => Boolean(asset.unused),
  card: (assets, { hasLevels }) =>
    hasLevels ? [size(totalBytes(assets)), `${count(assets.length, 'asset')} in no level`] : ['–', 'there is no level'],
  about: ({ hasLevels }) =>
    joined(
      ' ',
      hasLevels ? 'No level leads to these.' : 'The project has no level, so every asset is listed.',
      "A level is a scene in a Pack or a script. Your code may still load any asset, such as a model's own scene,",
      'so check before you delete one.',
    ),
};

const COPIES: List = {
  name: 'copies',
  title: 'Copies',
  has: (asset) => Boolean(asset.copies),
  card(assets) {
    const sets = new Set(assets.map((asset) => asset.copies));
    return [count(sets.size, 'set'), `${count(assets.length, 'asset')} with equal files`];
  },
  about: () =>
    'The assets of each set have equal files. A file that they share ships once, and counts for one of them.',
};

const CHANGES: List = {
  name: 'changes',
  title: 'Since the baseline',
  has: (asset) => Boolean(asset.change),
  isOffered: (data) => Boolean(data.patch),
  card(assets, { data }) {
    const sorts = [...Map.groupBy(assets, (asset) => asset.change?.sort)];
    const counts = sorts.map(([sort, group]) => `${number(group.length)} ${sort}`);
    return [download(data), `to download; ${counts.join(', ') || 'no asset differs'}`];
  },
  about: ({ data }) =>
    joined(
      ' ',
      `A player who has the baseline downloads ${download(data)} as sent (${size(data.patch?.bytes ?? 0)} stored).`,
      'The map shows what these assets weigh now.',
    ),
};

const FAILED: List = {
  name: 'failed',
  title: 'Failed',
  has: (asset) => asset.lifecycle === 'failed',
  isOffered: (data) => Boolean(data.server),
  card: (assets) => [number(assets.length), 'did not import'],
};

const UNCOOKED: List = {
  name: 'uncooked',
  title: 'Not cooked yet',
  has: (asset) => asset.lifecycle === 'missing',
  isOffered: (data) => data.assets.some(UNCOOKED.has),
  card: (assets) => [number(assets.length), 'cook when opened'],
  about: () => 'The server cooks on demand. Each of these cooks when you open it, or when the game asks for it.',
};

const LISTS = [EVERYTHING, UNUSED, COPIES, CHANGES, FAILED, UNCOOKED];

function download({ patch }: Data): string {
  return joined(' ', patch?.isUpperBound && 'at most', sentSize(patch?.sentBytes ?? 0, patch?.sentIsEstimate));
}

export const chosenList = () => LISTS.find((list) => list.name === chosen('list')) ?? EVERYTHING;

export function showLists(catalog: Catalog): void {
  const current = chosenList();
  const offered = LISTS.filter((list) => list === current || (list.isOffered?.(catalog.data) ?? true));
  update(byId('lists'), ...offered.map((list) => cardOf(list, list === current, catalog)));
  update(byId('about'), current.about?.(catalog));
}

function cardOf(list: List, isCurrent: boolean, catalog: Catalog): HTMLElement {
  const assets = catalog.data.assets.filter(list.has);
  const [figure, caption] = list.card(assets, catalog);
  const attributes = { 'aria-current': isCurrent, class: list === FAILED && assets.length > 0 && 'blocking' };
  const choice = { list: list.name, in: '', kind: '' };
  const lines = [make('span', {}, list.title), make('b', {}, figure), make('small', {}, caption)];
  return link(`list ${list.name}`, choice, attributes, ...lines);
}
