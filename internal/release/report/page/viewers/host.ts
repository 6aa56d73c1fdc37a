// Keeps the right viewer in the details, through edits of its asset, and has that asset cooked if it is not.
import type { Catalog } from '../catalog';
import type { Asset } from '../data';
import { byId, make } from '../dom';
import { cook } from '../server';
import { failureOf } from './controls';
import { FontViewer } from './font';
import { ModelViewer } from './model';
import { SoundViewer } from './sound';
import { TextureViewer } from './texture';
import type { Viewer } from './viewer';

const VIEWERS = new Map<string, new (asset: Asset) => Viewer>([
  ['texture', TextureViewer],
  ['equirect', TextureViewer],
  ['scene', ModelViewer],
  ['mesh', ModelViewer],
  ['material', ModelViewer],
  ['animation-clip', ModelViewer],
  ['font', FontViewer],
  ['audio', SoundViewer],
]);

let open: { guid: string; kind: string; viewer: Viewer; stamp?: string } | undefined;

/** The data for which cooks were last asked, and the sources of those. Each new data may call for others. */
let asked: { catalog?: Catalog; paths: Set<string> } = { paths: new Set() };

export function closeViewer(...message: Node[]): void {
  open = undefined;
  byId('viewer').replaceChildren(...message);
}

export function showViewer(catalog: Catalog, asset: Asset): void {
  cookWhatItNeeds(catalog, asset);
  const Kind = VIEWERS.get(asset.kind);
  if (asset.lifecycle === 'missing') {
    closeViewer(make('p', {}, isHeldBack(catalog) ? 'It cooks once the error above is repaired.' : 'Cooking…'));
    return;
  }
  if (asset.lifecycle || !Kind) {
    closeViewer();
    return;
  }
  if (open?.guid !== asset.guid || open.kind !== asset.kind) {
    open = { guid: asset.guid, kind: asset.kind, viewer: new Kind(asset) };
    byId('viewer').replaceChildren(open.viewer.element);
  }
  if (open.stamp === asset.stamp) return;
  open.stamp = asset.stamp;
  const { viewer } = open;
  viewer.show(catalog, asset).catch((error: Error) => {
    if (open?.viewer === viewer) closeViewer(make('p', { class: 'problem warning' }, failureOf(error)));
  });
}

const isHeldBack = ({ data }: Catalog) => data.server?.binding.status === 'degraded';

function cookWhatItNeeds(catalog: Catalog, asset: Asset): void {
  if (asked.catalog !== catalog) asked = { catalog, paths: new Set() };
  if (isHeldBack(catalog)) return;
  const needed: Asset[] = [];
  for (const used of catalog.reach(asset)) {
    if (used.lifecycle !== 'missing' || asked.paths.has(used.path)) continue;
    asked.paths.add(used.path);
    needed.push(used);
  }
  void cookInTurn(catalog, needed);
}

/** A request waits for its cook, so one at a time leaves the browser's other connections free. */
async function cookInTurn(catalog: Catalog, assets: Asset[]): Promise<void> {
  for (const asset of assets) {
    if (asked.catalog === catalog) await cook(asset);
  }
}
