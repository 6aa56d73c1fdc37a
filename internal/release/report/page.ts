/// <reference lib="dom" />
// The report's page. Names reach the document only as text nodes.
export {};

interface Asset {
  guid: string;
  kind: string;
  name: string;
  path: string;
  bytes: number;
  uses?: number[];
  unreached?: boolean;
  duplicated?: number;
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
  diff?: string;
  assets: Asset[];
  server?: Server;
}

interface Tile {
  label: string;
  bytes: number;
  assets: Asset[];
  /** The way into it, if it is a folder or a source. */
  trail?: string[];
}

interface Placed {
  asset: Asset;
  steps: string[];
}

const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;
/** The dev server's routes, or '' in the report of a release. */
const scope = byId('server').dataset.scope ?? '';
let data: Data;
let views: { label: string; assets: Asset[]; bytes: number }[];
let searchText: Map<Asset, string>;
const at = (positions: number[] = []) => positions.map((position) => data.assets[position] as Asset);
const sum = (assets: Asset[], of = (asset: Asset) => asset.bytes) =>
  assets.reduce((total, asset) => total + of(asset), 0);

function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  const value = bytes / 1000 ** power;
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function kindsOf(assets: Asset[]): [string, number][] {
  return [...Map.groupBy(assets, (asset) => asset.kind)]
    .map(([kind, group]): [string, number] => [kind, sum(group)])
    .sort((a, b) => b[1] - a[1]);
}

const hues = new Map<string, number>();

function swatch(kind: string, className: string): HTMLElement {
  const element = make('i', { className: `kind ${className}` });
  element.style.setProperty('--hue', String(hues.get(kind)));
  return element;
}

const PAGE = 200;
const state = {
  view: 0,
  trail: [] as string[],
  order: 'bytes' as 'name' | 'kind' | 'path' | 'bytes',
  shown: PAGE,
  chosen: '',
};

function show(next: Data): void {
  data = next;
  for (const [kind] of kindsOf(data.assets)) hues.set(kind, hues.get(kind) ?? 250 + hues.size * 137.5);
  const shipped = data.assets.filter((asset) => asset.change !== 'removed');
  const view = (label: string, assets: Asset[], of?: (asset: Asset) => number) => ({
    label,
    assets,
    bytes: sum(assets, of),
  });
  const having = (field: keyof Asset) => data.assets.filter((asset) => asset[field]);
  views = [
    view('assets', shipped),
    view('that no scene reaches', having('unreached')),
    view('with duplicated bytes', having('duplicated'), (asset) => asset.duplicated ?? 0),
    ...(data.diff ? [view('changed since the baseline', having('change'))] : []),
    ...(scope ? [view('failed or not cooked yet', having('lifecycle'))] : []),
  ];
  searchText = new Map(
    data.assets.map((asset) => [asset, `${asset.name} ${asset.kind} ${asset.path} ${asset.guid}`.toLowerCase()]),
  );
  const changes = data.diff ? `Since the baseline: ${data.diff}.` : '';
  byId('summary').textContent = data.target
    ? `${size(data.totalBytes)} for ${data.target}, with the index and receipts. ${changes}`
    : 'Cooking…';
  if (data.server) showServer(data.server);
  update({ shown: state.shown });
  const chosen = data.assets.find((asset) => asset.guid === state.chosen);
  if (chosen) showDetails(chosen);
}

function showServer({ binding, diagnostics, ddc }: Server): void {
  const layers = ddc.layers.map(
    (layer) => `${layer.kind} DDC: ${layer.health}, ${layer.entries} entries, ${size(layer.bytes)}`,
  );
  byId('server').hidden = false;
  byId('server').replaceChildren(
    make('h2', {}, `${binding.scopeId}, generation ${binding.generation}: ${binding.status}`),
    make('p', {}, layers.join('; ')),
    ...diagnostics.map((d) =>
      make('div', { className: d.severity }, `${d.message} [${d.code}]`, make('p', {}, d.hint ?? '')),
    ),
  );
}

/** Reads the data again after each event, one request at a time. A binding that has expired needs a new page. */
function follow(): void {
  const events = new EventSource(`${scope}events`);
  let [reading, outdated] = [false, false];
  const read = async () => {
    outdated = true;
    while (outdated && !reading) {
      [reading, outdated] = [true, false];
      const next = await fetch(`${scope}inspector/data.json`).then(
        (response) => (response.ok ? response.json() : undefined),
        console.warn,
      );
      reading = false;
      if (next) show(next as Data);
    }
  };
  for (const name of ['open', 'delta', 'change']) events.addEventListener(name, read);
  events.onerror = () => {
    byId('summary').textContent = 'Waiting for the server…';
    if (events.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), 500);
  };
}

function update(change: Partial<typeof state>): void {
  Object.assign(state, { shown: PAGE }, change);
  const words = byId<HTMLInputElement>('search').value.normalize().toLowerCase().split(/\s+/);
  const byKind = byId<HTMLInputElement>('byKind').checked;
  const steps = (asset: Asset) => [...(byKind ? [asset.kind] : []), ...asset.path.split('/')];
  const found = (views[state.view]?.assets ?? []).filter((asset) =>
    words.every((word) => searchText.get(asset)?.includes(word)),
  );
  const placed = found
    .map((asset) => ({ asset, steps: steps(asset) }))
    .filter(({ steps }) => state.trail.every((step, depth) => steps[depth] === step));
  const assets = placed.map(({ asset }) => asset);
  byId('views').replaceChildren(
    ...views.map((view, i) =>
      make(
        'button',
        { ariaPressed: String(i === state.view), onclick: () => update({ view: i, trail: [] }) },
        make('b', {}, size(view.bytes)),
        `${view.assets.length} ${view.label}`,
      ),
    ),
  );
  showMap(placed);
  byId('legend').replaceChildren(
    ...kindsOf(assets).map(([kind, bytes]) => make('span', {}, swatch(kind, 'dot'), `${kind} ${size(bytes)}`)),
  );
  showTable(assets);
}

/** A tile for each step at a depth. One that would take over a quarter of the map is opened in its place. */
function tilesOf(placed: Placed[], depth: number, total: number): Tile[] {
  return [...Map.groupBy(placed, ({ asset, steps }) => steps[depth] ?? asset)].flatMap(([key, group]) => {
    const assets = group.map(({ asset }) => asset);
    if (typeof key !== 'string') return { label: key.name, bytes: Math.max(1, key.bytes), assets };
    if (assets.length > 1 && sum(assets) > total / 4) return tilesOf(group, depth + 1, total);
    return { label: key, bytes: Math.max(1, sum(assets)), assets, trail: group[0]?.steps.slice(0, depth + 1) };
  });
}

function showMap(placed: Placed[]): void {
  const { trail } = state;
  byId('trail').replaceChildren(
    ...['All', ...trail].map((step, depth) =>
      make('button', { onclick: () => update({ trail: trail.slice(0, depth) }) }, step),
    ),
  );
  const tiles = tilesOf(placed, trail.length, sum(placed.map(({ asset }) => asset)));
  const rest = tiles.sort((a, b) => b.bytes - a.bytes).splice(300);
  const others = rest.flatMap((tile) => tile.assets);
  if (rest.length > 0) tiles.push({ label: `${rest.length} more`, bytes: sum(others), assets: others });
  const map = byId('map');
  map.replaceChildren();
  split(tiles, [0, 0, map.clientWidth, map.clientHeight], (tile, [left, top, width, height]) => {
    const open = () =>
      tile.trail && tile.assets.length > 1 ? update({ trail: tile.trail }) : showDetails(tile.assets[0] as Asset);
    const parts = kindsOf(tile.assets).map(([kind, bytes]) => {
      const part = swatch(kind, '');
      part.style.flex = String(Math.max(1, bytes));
      return part;
    });
    const label =
      width > 46 && height > 20
        ? [make('span', {}, height > 40 ? `${tile.label}\n${size(tile.bytes)}` : tile.label)]
        : [];
    const button = make('button', { title: `${tile.label}, ${size(tile.bytes)}`, onclick: open }, ...parts, ...label);
    Object.assign(button.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
    map.append(button);
  });
}

type Box = [left: number, top: number, width: number, height: number];

/** Halves the tiles by weight across the longer side, which keeps them near square. */
function split(tiles: Tile[], box: Box, place: (tile: Tile, box: Box) => void): void {
  if (tiles.length <= 1) {
    for (const tile of tiles) place(tile, box);
    return;
  }
  const total = tiles.reduce((bytes, tile) => bytes + tile.bytes, 0);
  let [count, first] = [0, 0];
  while (count < tiles.length - 1 && (count === 0 || first + (tiles[count]?.bytes ?? 0) / 2 < total / 2))
    first += tiles[count++]?.bytes ?? 0;
  const [left, top, width, height] = box;
  const cut = (Math.max(width, height) * first) / total;
  split(tiles.slice(0, count), width > height ? [left, top, cut, height] : [left, top, width, cut], place);
  split(
    tiles.slice(count),
    width > height ? [left + cut, top, width - cut, height] : [left, top + cut, width, height - cut],
    place,
  );
}

const link = (asset: Asset) => make('button', { className: 'link', onclick: () => showDetails(asset) }, asset.name);
const thumbnail = (asset: Asset) =>
  asset.thumbnail ? make('img', { loading: scope ? 'lazy' : 'eager', src: scope + asset.thumbnail, alt: '' }) : '';

function notes(asset: Asset): string {
  const change = asset.change && [asset.change, asset.causes?.join(', ')].filter(Boolean).join(': ');
  return [asset.lifecycle, change, asset.duplicated && 'duplicate', asset.unreached && 'unreached']
    .filter(Boolean)
    .join('; ');
}

function showTable(assets: Asset[]): void {
  const { order } = state;
  const { compare } = new Intl.Collator();
  assets.sort((a, b) => (order === 'bytes' ? b.bytes - a.bytes : compare(a[order], b[order])));
  const titles = Object.entries({ name: 'Name', kind: 'Kind', path: 'Source', bytes: 'Size' }) as [
    typeof order,
    string,
  ][];
  const columns = titles.map(([field, title]) =>
    make('button', { onclick: () => update({ order: field }) }, field === order ? `${title} ▾` : title),
  );
  byId('columns').replaceChildren(...['', ...columns, 'Notes'].map((title) => make('th', {}, title)));
  const rows = assets.slice(0, state.shown).map((asset) => {
    const cells = [
      [thumbnail(asset)],
      [link(asset)],
      [swatch(asset.kind, 'dot'), asset.kind],
      [asset.path],
      [size(asset.bytes)],
      [notes(asset)],
    ];
    return make('tr', {}, ...cells.map((cell) => make('td', {}, ...cell)));
  });
  byId('rows').replaceChildren(...rows);
  Object.assign(byId('more'), { hidden: assets.length <= state.shown, textContent: `Show more of ${assets.length}` });
}

function showDetails(asset: Asset): void {
  state.chosen = asset.guid;
  const position = data.assets.indexOf(asset);
  const list = (title: string, assets: Asset[]) =>
    assets.length > 0 ? [make('h3', {}, `${title} (${assets.length})`), ...assets.slice(0, 500).map(link)] : [];
  const { texture } = asset;
  const facts = [
    `${asset.kind}, ${size(asset.bytes)}`,
    texture && `${texture.width}×${texture.height} ${texture.format}`,
    asset.path,
    asset.guid,
    notes(asset),
  ];
  const users = data.assets.filter((other) => other.uses?.includes(position));
  byId('details').replaceChildren(
    make('h2', {}, asset.name),
    ...facts.map((fact) => make('p', {}, fact ?? '')),
    thumbnail(asset),
    ...list('Uses', at(asset.uses)),
    ...list('Used by', users),
    ...list('Same bytes as', at(asset.twins)),
  );
}

byId('search').oninput = () => update({});
byId('byKind').onchange = () => update({ trail: [] });
byId('more').onclick = () => update({ shown: state.shown + 5 * PAGE });
window.onresize = () => update({ shown: state.shown });
show(JSON.parse(byId('data').textContent ?? ''));
if (scope) follow();
