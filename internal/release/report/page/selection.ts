// Works out which assets the reader's choices leave, and in what order.
import { type Catalog, isOrder, type Order, searchable, wholeBytes } from './catalog';
import type { Asset } from './data';
import { chosenPlace, groupsAt, isAt } from './groups';
import { chosenList } from './lists';
import { chosen, chosenNumber } from './state';

/** Copies stay in their sets until the reader sorts them, and then there is no order. */
export function chosenOrder(): Order | undefined {
  const order = chosen('sort');
  if (isOrder(order)) return order;
  return chosenList().name === 'copies' ? undefined : 'size';
}

/** Returns a test for the assets that have every word of the search. */
export function searchTest(catalog: Catalog): (asset: Asset) => boolean {
  const words = searchable(chosen('q')).split(/\s+/).filter(Boolean);
  return (asset) => words.every((word) => catalog.searchText(asset).includes(word));
}

export function select(catalog: Catalog): Asset[] {
  const order = chosenOrder();
  const list = chosenList();
  const place = chosenPlace();
  const matches = searchTest(catalog);
  let assets = catalog.sortedBy(order ?? 'size').filter((one) => list.has(one) && isAt(one, place) && matches(one));
  if (chosenNumber('rest') > 0) {
    const smaller = groupsAt(place, assets).slice(chosenNumber('rest'));
    const kept = new Set(smaller.flatMap((group) => group.assets));
    assets = assets.filter((asset) => kept.has(asset));
  }
  if (!order) return inSets(assets);
  return chosen('reverse') ? assets.reverse() : assets;
}

function inSets(assets: Asset[]): Asset[] {
  const sets = [...Map.groupBy(assets, (asset) => asset.copies).values()];
  const bytesOf = ([first]: Asset[]) => (first ? wholeBytes(first) : 0);
  return sets.sort((a, b) => bytesOf(b) - bytesOf(a)).flat();
}

/** Words each choice that hides some assets, but for the search. */
export function limits(): string[] {
  const list = chosenList();
  const place = chosenPlace();
  return [
    list.name && `the list “${list.title}”`,
    place.kind && `the kind ${place.kind}`,
    place.in,
    chosenNumber('rest') > 0 ? 'the smaller tiles' : '',
  ].filter(Boolean);
}
