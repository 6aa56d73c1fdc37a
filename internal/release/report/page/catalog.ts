// The data, with the look-ups that the views need. Each is made once, when it is first asked for.
import type { Asset, Data, Problem } from './data';

/** Puts `wall2` before `wall10`. */
const { compare } = new Intl.Collator(undefined, { numeric: true });

/** Each order as a first click gives it: names ascend, and sizes descend. */
const ORDERS = {
  name: (a, b) => compare(a.name, b.name),
  kind: (a, b) => compare(a.kind, b.kind),
  source: (a, b) => compare(a.path, b.path),
  gpu: (a, b) => (b.gpuBytes ?? 0) - (a.gpuBytes ?? 0),
  size: (a, b) => b.bytes - a.bytes,
} satisfies Record<string, (a: Asset, b: Asset) => number>;

export type Order = keyof typeof ORDERS;
export const isOrder = (name: string): name is Order => Object.hasOwn(ORDERS, name);

/** Makes a text fit for searching, whatever its letter case and its form of accents. */
export const searchable = (text: string) => text.normalize().toLowerCase();

export const isRemoved = (asset: Asset) => asset.change?.sort === 'removed';

/** Returns the size that an asset would have by itself. */
export const wholeBytes = (asset: Asset) => asset.bytes + (asset.sharedBytes ?? 0);

export const totalBytes = (items: { bytes: number }[]) => items.reduce((total, item) => total + item.bytes, 0);

export class Catalog {
  readonly hasLevels: boolean;
  readonly #byGuid: Map<string, Asset>;
  readonly #copies: Map<number | undefined, Asset[]>;
  readonly #errors: Map<string | undefined, Problem[]>;
  readonly #sorted = new Map<Order, Asset[]>();
  readonly #searchTexts = new Map<Asset, string>();

  constructor(readonly data: Data) {
    this.hasLevels = data.assets.some((asset) => asset.isLevel);
    this.#byGuid = new Map(data.assets.map((asset) => [asset.guid, asset]));
    this.#copies = Map.groupBy(data.assets, (asset) => asset.copies);
    // An error that names no asset of ours is about all those of its file.
    this.#errors = Map.groupBy(
      data.problems.filter((problem) => problem.severity === 'blocking'),
      ({ guid = '', file }) => (this.#byGuid.has(guid) ? guid : file?.replace(/\.meta\.json$/, '')),
    );
  }

  find(guid = ''): Asset | undefined {
    return this.#byGuid.get(guid);
  }

  sortedBy(order: Order): Asset[] {
    const sorted = this.#sorted.get(order) ?? this.data.assets.toSorted(ORDERS[order]);
    this.#sorted.set(order, sorted);
    return sorted;
  }

  searchText(asset: Asset): string {
    const { name, kind, path, guid, encoding = '' } = asset;
    const text = this.#searchTexts.get(asset) ?? searchable(`${name} ${kind} ${path} ${guid} ${encoding}`);
    this.#searchTexts.set(asset, text);
    return text;
  }

  uses(asset: Asset): Asset[] {
    return (asset.uses ?? []).flatMap((position) => this.data.assets[position] ?? []);
  }

  users(asset: Asset): Asset[] {
    const position = this.data.assets.indexOf(asset);
    return this.data.assets.filter((other) => other.uses?.includes(position));
  }

  /** Returns an asset and all that it leads to. */
  reach(asset: Asset): Asset[] {
    const reached = new Set([asset]);
    for (const next of reached) {
      for (const used of this.uses(next)) reached.add(used);
    }
    return [...reached];
  }

  /** Returns the assets that have the same files as one, itself among them, or else none. */
  copies(asset: Asset): Asset[] {
    return (asset.copies && this.#copies.get(asset.copies)) || [];
  }

  errors(asset: Asset): Problem[] {
    return [asset.guid, asset.path].flatMap((key) => this.#errors.get(key) ?? []);
  }
}
