// The map of sizes, with the trail above it and the legend below. A folder that has room shows its parts inside it.
import { type Catalog, totalBytes } from './catalog';
import type { Asset } from './data';
import { byId, link, make, update } from './dom';
import { choiceOf, chosenPlace, type Group, groupsAt, type Place } from './groups';
import { bytesByKind, colorOf, dot } from './kinds';
import { type Box, layOut } from './layout';
import { limits } from './selection';
import { type Choice, chosen, chosenNumber } from './state';
import { bothSizes, count, number, size } from './words';

/** A tile that has no choice stands for bytes that belong to no asset. */
interface Tile extends Group {
  choice?: Choice;
}

// These are in pixels.
const HEADING_HEIGHT = 20;
const INSET = 3;
const LEAST_TILE_AREA = 200;
const LEAST_OPEN_SIDE = 76;

const MAX_TILES = 60;
/** How many levels below the chosen place are drawn, apart from those that have only one group. */
const MAX_DEPTH = 3;

export function showMap(catalog: Catalog, assets: Asset[]): void {
  const map = byId('map');
  const box = { left: 0, top: 0, width: map.clientWidth, height: map.clientHeight };
  const others = limits().length === 0 && !chosen('q') ? bytesOfNoAsset(catalog) : [];
  const tiles = [...tilesAt(chosenPlace(), assets, box, chosenNumber('rest')), ...others];
  const drawn = layOut(tiles, box).flatMap(([tile, own]) => draw(tile, own, 1));
  update(map, ...drawn, drawn.length === 0 && make('p', {}, 'Nothing here takes up any bytes.'));
  showTrail();
  showLegend(assets, others);
}

function bytesOfNoAsset({ data }: Catalog): Tile[] {
  const rest = data.totalBytes - data.indexBytes - totalBytes(data.assets);
  const tiles = [
    { label: 'index', bytes: data.indexBytes, assets: [] },
    { label: 'receipts and wrappers', bytes: rest, assets: [] },
  ];
  return tiles.filter((tile) => tile.bytes > 0);
}

/** Returns the tiles just below a place, of which some larger ones are left out already. The smallest become one. */
function tilesAt(place: Place, assets: Asset[], box: Box, leftOut: number): Tile[] {
  const groups = groupsAt(place, assets);
  const leastBytes = (totalBytes(groups) * LEAST_TILE_AREA) / (box.width * box.height);
  const visible = groups.filter((group) => group.bytes >= leastBytes).length;
  const kept = Math.min(visible || MAX_TILES, MAX_TILES);
  const smallest = groups.length > kept + 1 ? groups.splice(kept) : [];
  const tiles: Tile[] = groups.map((group) => ({
    ...group,
    choice: group.place ? choiceOf(group.place) : { asset: group.assets[0]?.guid },
  }));
  tiles.push({
    label: `${number(smallest.length)} more`,
    bytes: totalBytes(smallest),
    assets: smallest.flatMap((group) => group.assets),
    choice: choiceOf(place, leftOut + kept),
  });
  return tiles.filter((tile) => tile.bytes > 0);
}

function draw(tile: Tile, box: Box, depth: number): HTMLElement[] {
  const hasRoom = Math.min(box.width, box.height) >= LEAST_OPEN_SIDE;
  if (!tile.place || !hasRoom || depth >= MAX_DEPTH) return [closedTile(tile, box)];
  const inside = {
    left: box.left + INSET,
    top: box.top + HEADING_HEIGHT,
    width: box.width - 2 * INSET,
    height: box.height - HEADING_HEIGHT - INSET,
  };
  const parts = tilesAt(tile.place, tile.assets, inside, 0);
  const [only] = parts;
  if (parts.length === 1 && only?.place && only.assets.length === tile.assets.length && tile.place.in) {
    return draw({ ...only, label: `${tile.label}/${only.label}` }, box, depth);
  }
  const frame = element(tile, box, 'open', make('span', {}, make('b', {}, tile.label), ` ${size(tile.bytes)}`));
  return [frame, ...layOut(parts, inside).flatMap(([part, own]) => draw(part, own, depth + 1))];
}

function closedTile(tile: Tile, box: Box): HTMLElement {
  const stripes = bytesByKind(tile.assets).map(({ kind, bytes }) =>
    make('i', { class: 'kind', style: `${colorOf(kind)}; flex: ${bytes}` }),
  );
  const fitsName = box.width > 40 && box.height > 18;
  const words = make('span', {}, tile.label, box.height > 36 && box.width > 56 && `\n${size(tile.bytes)}`);
  return element(tile, box, 'closed', ...stripes, fitsName ? words : '');
}

function element(tile: Tile, box: Box, className: string, ...content: (Node | string)[]): HTMLElement {
  const holds = tile.assets.length > 1 ? `, ${count(tile.assets.length, 'asset')}` : '';
  const title = `${tile.label}, ${bothSizes(tile.bytes)}${holds}`;
  const style = Object.entries(box).map(([side, length]) => `${side}: ${length.toFixed(1)}px`);
  const attributes = { class: `tile ${className}`, style: style.join('; '), title, 'aria-label': title };
  if (!tile.choice) return make('div', { ...attributes, role: 'img' }, ...content);
  const isChosen = tile.choice.asset === chosen('asset');
  const key = `tile ${JSON.stringify(tile.choice)}`;
  return link(key, tile.choice, { ...attributes, 'aria-current': isChosen }, ...content);
}

function showTrail(): void {
  const place = chosenPlace();
  const folders = place.in ? place.in.split('/') : [];
  const steps: [string, Choice][] = [['All', choiceOf({ kind: '', in: '' })]];
  if (place.kind) steps.push([place.kind, choiceOf({ ...place, in: '' })]);
  for (const [depth, folder] of folders.entries()) {
    steps.push([folder, choiceOf({ ...place, in: folders.slice(0, depth + 1).join('/') })]);
  }
  if (chosenNumber('rest') > 0) steps.push([`all but the ${number(chosenNumber('rest'))} largest`, {}]);
  update(byId('trail'), ...steps.map(([label, choice], depth) => link(`trail ${depth}`, choice, {}, label)));
}

function showLegend(assets: Asset[], others: Tile[]): void {
  const kinds = bytesByKind(assets).map(({ kind, bytes }) =>
    link(`kind ${kind}`, { kind }, { title: bothSizes(bytes) }, dot(kind), `${kind} ${size(bytes)}`),
  );
  const rest = others.map(({ label, bytes }) =>
    make('span', { title: bothSizes(bytes) }, make('i', { class: 'dot' }), `${label} ${size(bytes)}`),
  );
  update(byId('legend'), ...kinds, ...rest);
}
