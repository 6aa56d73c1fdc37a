/// <reference lib="dom" />
// The script of the report's page. It draws everything from `data` and `state`, and draws it again when either
// changes. Names reach the document only as text nodes, so no asset can put markup into the page.
export {};

/** An asset refers to others by their positions in `Data.assets`. data.go describes the fields. */
interface Asset {
  guid: string;
  kind: string;
  name: string;
  path: string;
  bytes: number;
  sharedBytes?: number;
  gpuBytes?: number;
  cost?: { sentBytes: number; requests: number; gpuBytes: number };
  uses?: number[];
  unreached?: boolean;
  twins?: number[];
  texture?: { width: number; height: number; format: string };
  thumbnail?: string;
  change?: string;
  causes?: string[];
  lifecycle?: string;
}

interface Server {
  binding: { scopeId: string; generation: number; status: string };
  diagnostics: { severity: string; code: string; message: string; hint?: string }[];
  ddc: { layers: { kind: string; health: string; entries: number; bytes: number }[] };
}

interface Data {
  target: string;
  totalBytes: number;
  sentBytes?: number;
  sentIsEstimate?: boolean;
  diff?: string;
  assets: Asset[];
  server?: Server;
}

/** A view is a set of assets that the reader can choose, such as those that no scene reaches. */
interface View {
  label: string;
  assets: Asset[];
  bytes: number;
}

/** An asset with the steps that lead to it in the map: its kind if the reader asks, its folders, and its file. */
interface Placed {
  asset: Asset;
  steps: string[];
}

/** A tile is one rectangle of the map. */
interface Tile {
  label: string;
  bytes: number;
  assets: Asset[];
  /** The steps that lead into the tile, if it is a folder or a source. */
  trail?: string[];
}

type Box = Record<'left' | 'top' | 'width' | 'height', number>;

/** What the reader has chosen. */
interface State {
  view: number;
  /** The steps to the part of the map that is open. */
  trail: string[];
  order: 'name' | 'kind' | 'path' | 'bytes';
  shownRows: number;
  chosenGuid: string;
}

// These bounds keep the page quick with tens of thousands of assets.
const FIRST_ROWS = 200;
const MORE_ROWS = 1000;
const MAX_TILES = 300;
const MAX_LINKS = 500;

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

/** The URL of the dev server's routes, or '' in the report of a release. */
const scope = byId('server').dataset.scope ?? '';
const state: State = { view: 0, trail: [], order: 'bytes', shownRows: FIRST_ROWS, chosenGuid: '' };
const hueOfKind = new Map<string, number>();
let data: Data;
let views: View[];
let searchText: Map<Asset, string>;

function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  const value = bytes / 1000 ** power;
  const decimals = power > 0 && value < 10 ? 1 : 0;
  return `${value.toFixed(decimals)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

function totalBytes(items: { bytes: number }[]): number {
  return items.reduce((total, item) => total + item.bytes, 0);
}

/** Returns the bytes of each kind among the assets, largest first. */
function bytesByKind(assets: Asset[]): { kind: string; bytes: number }[] {
  const groups = [...Map.groupBy(assets, (asset) => asset.kind)];
  return groups.map(([kind, group]) => ({ kind, bytes: totalBytes(group) })).sort((a, b) => b.bytes - a.bytes);
}

/** Gives each new kind a hue. Steps of the golden angle keep any number of hues apart. */
function assignHues(): void {
  for (const { kind } of bytesByKind(data.assets)) {
    if (!hueOfKind.has(kind)) hueOfKind.set(kind, 250 + hueOfKind.size * 137.5);
  }
}

/** Returns a patch of a kind's colour. */
function swatch(kind: string, className = ''): HTMLElement {
  const element = make('i', { className: `kind ${className}` });
  element.style.setProperty('--hue', String(hueOfKind.get(kind)));
  return element;
}

function listViews(): View[] {
  const view = (label: string, assets: Asset[]) => ({ label, assets, bytes: totalBytes(assets) });
  const having = (field: keyof Asset) => data.assets.filter((asset) => asset[field]);
  const shipped = data.assets.filter((asset) => asset.change !== 'removed');
  const list = [
    view('assets', shipped),
    view('that no scene reaches', having('unreached')),
    view('that share content', having('twins')),
  ];
  if (data.diff) list.push(view('changed since the baseline', having('change')));
  if (scope) list.push(view('failed or not cooked yet', having('lifecycle')));
  return list;
}

/** Shows new data, and keeps what the reader has chosen. */
function show(next: Data): void {
  data = next;
  assignHues();
  views = listViews();
  searchText = new Map(
    data.assets.map((asset) => [asset, `${asset.name} ${asset.kind} ${asset.path} ${asset.guid}`.toLowerCase()]),
  );
  byId('summary').textContent = summary();
  if (data.server) showServer(data.server);
  draw();
  const chosen = data.assets.find((asset) => asset.guid === state.chosenGuid);
  if (chosen) showDetails(chosen);
}

function summary(): string {
  if (!data.target) return 'Cooking…';
  const changes = data.diff ? `Since the baseline: ${data.diff}.` : '';
  const sent = data.sentBytes ? `; ${formatSent(data.sentBytes)} as sent` : '';
  return `${formatBytes(data.totalBytes)} for ${data.target}, with the index and receipts${sent}. ${changes}`;
}

function formatSent(bytes: number): string {
  return `${data.sentIsEstimate ? 'about ' : ''}${formatBytes(bytes)}`;
}

function showServer({ binding, diagnostics, ddc }: Server): void {
  const heading = `${binding.scopeId}, generation ${binding.generation}: ${binding.status}`;
  const layers = ddc.layers.map(
    (layer) => `${layer.kind} DDC: ${layer.health}, ${layer.entries} entries, ${formatBytes(layer.bytes)}`,
  );
  const faults = diagnostics.map(({ severity, message, code, hint }) =>
    make('div', { className: severity }, `${message} [${code}]`, make('p', {}, hint ?? '')),
  );
  byId('server').hidden = false;
  byId('server').replaceChildren(make('h2', {}, heading), make('p', {}, layers.join('; ')), ...faults);
}

/** Reads the data again after each of the dev server's events, one request at a time. */
function followServer(): void {
  let reading = false;
  let outdated = false;
  const read = async () => {
    outdated = true;
    while (outdated && !reading) {
      outdated = false;
      reading = true;
      const next = await fetchData().catch(console.warn);
      reading = false;
      if (next) show(next);
    }
  };
  const events = new EventSource(`${scope}events`);
  for (const name of ['open', 'delta', 'change']) events.addEventListener(name, read);
  events.onerror = () => {
    byId('summary').textContent = 'Waiting for the server…';
    // The browser gives up when the binding has expired, and only a new page gets the new one.
    if (events.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), 500);
  };
}

async function fetchData(): Promise<Data | undefined> {
  const response = await fetch(`${scope}inspector/data.json`);
  return response.ok ? ((await response.json()) as Data) : undefined;
}

/** Applies a choice of the reader's. The table goes back to its first rows, unless the choice is to see more. */
function choose(change: Partial<State>): void {
  Object.assign(state, { shownRows: FIRST_ROWS }, change);
  draw();
}

function draw(): void {
  const placed = selectAssets();
  const assets = placed.map(({ asset }) => asset);
  showViews();
  showTrail();
  showMap(placed);
  showLegend(assets);
  showTable(assets);
}

/** Returns the assets of the chosen view that match the search and lie in the open part of the map. */
function selectAssets(): Placed[] {
  const words = byId<HTMLInputElement>('search').value.normalize().toLowerCase().split(/\s+/);
  const byKind = byId<HTMLInputElement>('byKind').checked;
  const stepsTo = (asset: Asset) => (byKind ? [asset.kind, ...asset.path.split('/')] : asset.path.split('/'));
  return (views[state.view]?.assets ?? [])
    .filter((asset) => words.every((word) => searchText.get(asset)?.includes(word)))
    .map((asset) => ({ asset, steps: stepsTo(asset) }))
    .filter(({ steps }) => state.trail.every((step, depth) => steps[depth] === step));
}

function showViews(): void {
  const buttons = views.map(({ label, assets, bytes }, view) => {
    const properties = { ariaPressed: String(view === state.view), onclick: () => choose({ view, trail: [] }) };
    return make('button', properties, make('b', {}, formatBytes(bytes)), `${assets.length} ${label}`);
  });
  byId('views').replaceChildren(...buttons);
}

function showTrail(): void {
  const buttons = ['All', ...state.trail].map((step, depth) =>
    make('button', { onclick: () => choose({ trail: state.trail.slice(0, depth) }) }, step),
  );
  byId('trail').replaceChildren(...buttons);
}

function showLegend(assets: Asset[]): void {
  const keys = bytesByKind(assets).map(({ kind, bytes }) =>
    make('span', {}, swatch(kind, 'dot'), `${kind} ${formatBytes(bytes)}`),
  );
  byId('legend').replaceChildren(...keys);
}

function showMap(placed: Placed[]): void {
  const mapBytes = totalBytes(placed.map(({ asset }) => asset));
  const tiles = tilesOf(placed, state.trail.length, mapBytes).sort((a, b) => b.bytes - a.bytes);
  const smallest = tiles.splice(MAX_TILES);
  if (smallest.length > 0) {
    const assets = smallest.flatMap((tile) => tile.assets);
    tiles.push({ label: `${smallest.length} more`, bytes: totalBytes(assets), assets });
  }
  const map = byId('map');
  map.replaceChildren(...layOut(tiles, { left: 0, top: 0, width: map.clientWidth, height: map.clientHeight }));
}

/** Returns a tile for each step at a depth. One that would take over a quarter of the map is opened in its place. */
function tilesOf(placed: Placed[], depth: number, mapBytes: number): Tile[] {
  // An asset that has no step left is a group of its own.
  const groups = Map.groupBy(placed, ({ asset, steps }) => steps[depth] ?? asset);
  return [...groups].flatMap(([step, group]) => {
    const assets = group.map(({ asset }) => asset);
    const bytes = Math.max(1, totalBytes(assets));
    if (typeof step !== 'string') return { label: step.name, bytes, assets };
    if (assets.length > 1 && bytes > mapBytes / 4) return tilesOf(group, depth + 1, mapBytes);
    return { label: step, bytes, assets, trail: group[0]?.steps.slice(0, depth + 1) };
  });
}

/** Fills a box with tiles. It halves them by weight across the longer side, which keeps them near square. */
function layOut(tiles: Tile[], box: Box): HTMLElement[] {
  if (tiles.length <= 1) return tiles.map((tile) => tileButton(tile, box));
  const count = firstHalf(tiles);
  const share = totalBytes(tiles.slice(0, count)) / totalBytes(tiles);
  const [start, length] = box.width > box.height ? (['left', 'width'] as const) : (['top', 'height'] as const);
  const cut = box[length] * share;
  return [
    ...layOut(tiles.slice(0, count), { ...box, [length]: cut }),
    ...layOut(tiles.slice(count), { ...box, [start]: box[start] + cut, [length]: box[length] - cut }),
  ];
}

/** Returns how many of the first tiles weigh nearest to half. It leaves at least one tile on each side. */
function firstHalf(tiles: Tile[]): number {
  const half = totalBytes(tiles) / 2;
  let taken = 0;
  for (const [count, tile] of tiles.entries()) {
    if (count > 0 && taken + tile.bytes / 2 >= half) return count;
    taken += tile.bytes;
  }
  return tiles.length - 1;
}

function tileButton(tile: Tile, { left, top, width, height }: Box): HTMLElement {
  const size = formatBytes(tile.bytes);
  const button = make('button', { title: `${tile.label}, ${size}`, onclick: () => openTile(tile) });
  Object.assign(button.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  for (const { kind, bytes } of bytesByKind(tile.assets)) {
    const stripe = swatch(kind);
    stripe.style.flex = String(Math.max(1, bytes));
    button.append(stripe);
  }
  const fitsOneLine = width > 46 && height > 20;
  const fitsTwoLines = height > 40;
  if (fitsOneLine) button.append(make('span', {}, fitsTwoLines ? `${tile.label}\n${size}` : tile.label));
  return button;
}

function openTile({ trail, assets }: Tile): void {
  if (trail && assets.length > 1) choose({ trail });
  else showDetails(assets[0] as Asset);
}

function link(asset: Asset): HTMLElement {
  return make('button', { className: 'link', onclick: () => showDetails(asset) }, asset.name);
}

function thumbnail(asset: Asset): HTMLElement | string {
  if (!asset.thumbnail) return '';
  return make('img', { loading: scope ? 'lazy' : 'eager', src: scope + asset.thumbnail, alt: '' });
}

function notes(asset: Asset): string {
  const change = asset.causes?.length ? `${asset.change}: ${asset.causes.join(', ')}` : asset.change;
  const { cost, sharedBytes } = asset;
  const loading =
    cost &&
    `loads ${formatSent(cost.sentBytes)} in ${cost.requests} requests, ${formatBytes(cost.gpuBytes)} on the GPU`;
  const shared = sharedBytes && `shares ${formatBytes(sharedBytes)}`;
  const all = [asset.lifecycle, change, loading, shared, asset.unreached && 'unreached'];
  return all.filter(Boolean).join('; ');
}

function showTable(assets: Asset[]): void {
  const { order, shownRows } = state;
  const { compare } = new Intl.Collator();
  assets.sort((a, b) => (order === 'bytes' ? b.bytes - a.bytes : compare(a[order], b[order])));

  const sortBy = (field: State['order'], title: string) =>
    make('button', { onclick: () => choose({ order: field }) }, field === order ? `${title} ▾` : title);
  const sortable = [sortBy('name', 'Name'), sortBy('kind', 'Kind'), sortBy('path', 'Source'), sortBy('bytes', 'Size')];
  byId('columns').replaceChildren(...['', ...sortable, 'Notes'].map((title) => make('th', {}, title)));
  byId('rows').replaceChildren(...assets.slice(0, shownRows).map(tableRow));
  byId('more').hidden = assets.length <= shownRows;
  byId('more').textContent = `Show more of ${assets.length}`;
}

function tableRow(asset: Asset): HTMLElement {
  const cell = (...content: (Node | string)[]) => make('td', {}, ...content);
  const cells = [
    cell(thumbnail(asset)),
    cell(link(asset)),
    cell(swatch(asset.kind, 'dot'), asset.kind),
    cell(asset.path),
    cell(formatBytes(asset.bytes)),
    cell(notes(asset)),
  ];
  return make('tr', {}, ...cells);
}

function showDetails(asset: Asset): void {
  state.chosenGuid = asset.guid;
  const { texture } = asset;
  const facts = [
    `${asset.kind}, ${formatBytes(asset.bytes)}`,
    texture ? `${texture.width}×${texture.height} ${texture.format}` : '',
    asset.path,
    asset.guid,
    notes(asset),
  ];
  const assetsAt = (positions: number[] = []) => positions.map((position) => data.assets[position] as Asset);
  const position = data.assets.indexOf(asset);
  const users = data.assets.filter((other) => other.uses?.includes(position));
  byId('details').replaceChildren(
    make('h2', {}, asset.name),
    ...facts.map((fact) => make('p', {}, fact)),
    thumbnail(asset),
    ...linkList('Uses', assetsAt(asset.uses)),
    ...linkList('Used by', users),
    ...linkList('Same bytes as', assetsAt(asset.twins)),
  );
}

function linkList(title: string, assets: Asset[]): HTMLElement[] {
  if (assets.length === 0) return [];
  return [make('h3', {}, `${title} (${assets.length})`), ...assets.slice(0, MAX_LINKS).map(link)];
}

byId('search').oninput = () => choose({});
byId('byKind').onchange = () => choose({ trail: [] });
byId('more').onclick = () => choose({ shownRows: state.shownRows + MORE_ROWS });
window.onresize = draw;
show(JSON.parse(byId('data').textContent ?? ''));
if (scope) followServer();
