// The panel of the chosen asset: its name, its viewer, its facts and its links to others.
import { type Catalog, isRemoved } from './catalog';
import type { Asset } from './data';
import { byId, type Content, link, make, update } from './dom';
import { dot } from './kinds';
import { badges, causesOf, costOf, formatOf, sizeOf, thumbnail } from './notes';
import { problemItem } from './problems';
import { ROUTES } from './server';
import { chosen } from './state';
import { closeViewer, showViewer } from './viewers/host';
import { bothSizes, joined, loss, number } from './words';

const FIRST_LINKS = 30;
const MOST_LINKS = 1000;

/** The asset that was shown last, which names the panel once that asset is gone. */
let lastShown: Asset | undefined;

export function showDetails(catalog: Catalog): void {
  const guid = chosen('asset');
  const asset = catalog.find(guid);
  if (guid !== lastShown?.guid) byId('details').scrollTop = 0;
  lastShown = asset ?? (guid === lastShown?.guid ? lastShown : undefined);
  if (!asset) {
    closeViewer();
    const why = lastShown ? `It is gone: ${lastShown.path} no longer declares it.` : 'No asset here has this GUID.';
    showHeading(lastShown?.name ?? guid);
    update(byId('facts'), make('p', { class: 'problem blocking' }, why));
    return;
  }
  const errors = catalog.errors(asset).map((problem) => problemItem(problem));
  showHeading(asset.name, make('p', {}, dot(asset.kind), asset.kind, ...badges(catalog, asset)), ...errors);
  if (ROUTES) showViewer(catalog, asset);
  else update(byId('viewer'), asset.thumbnail !== undefined && thumbnail(catalog, asset));
  update(
    byId('facts'),
    factList(catalog, asset),
    linkList('Uses', catalog.uses(asset)),
    linkList('Used by', catalog.users(asset)),
    linkList(
      'Same files as',
      catalog.copies(asset).filter((copy) => copy !== asset),
    ),
  );
}

function showHeading(name: string, ...below: Content[]): void {
  const isWide = Boolean(chosen('wide'));
  const bar = make(
    'div',
    { class: 'bar' },
    make('h2', { tabindex: -1, 'data-key': 'title' }, name),
    link('wide', { wide: isWide ? '' : '1' }, { class: 'button widen' }, isWide ? 'Shrink' : 'Expand'),
    link('close', { asset: '', wide: '' }, { class: 'button' }, 'Close'),
  );
  update(byId('heading'), bar, ...below);
}

function factList(catalog: Catalog, asset: Asset): HTMLElement {
  const { texture, sharedBytes, gpuBytes } = asset;
  const choice = texture?.autoCompression;
  const facts: Record<string, Content | 0> = {
    Source: isRemoved(asset)
      ? asset.path
      : link('source', { in: asset.path, list: '', kind: '', q: '' }, {}, asset.path),
    Change: asset.change && joined('; ', asset.change.sort, causesOf(asset.change)),
    Format: joined(', ', formatOf(asset), texture?.colorSpace, texture && (texture.mipmap ? 'with mips' : 'no mips')),
    'Used as': choice && joined('; ', choice.use, choice.reason && `kept exact because ${choice.reason}`),
    Error: choice && joined(', ', loss(choice), choice.meanAngle && `${choice.meanAngle}° on average`),
    Size: !asset.lifecycle && sizeOf(asset, bothSizes),
    Shares: sharedBytes && `${bothSizes(sharedBytes)}, which count for another asset`,
    'On the GPU': gpuBytes && bothSizes(gpuBytes),
    Loads: costOf(catalog, asset),
    GUID: make('code', {}, asset.guid),
  };
  const pairs = Object.entries(facts).flatMap(([term, fact]) =>
    fact ? [make('dt', {}, term), make('dd', {}, fact)] : [],
  );
  return make('dl', {}, ...pairs);
}

function linkList(title: string, assets: Asset[]): Content {
  if (assets.length === 0) return undefined;
  const isOpen = chosen('links') === title;
  const shown = assets.slice(0, isOpen ? MOST_LINKS : FIRST_LINKS);
  const items = shown.map(({ guid, kind, name, path }) => {
    const where = make('small', {}, ` ${kind} · ${path}`);
    return make('li', {}, dot(kind), link(`${title} ${guid}`, { asset: guid }, {}, name), where);
  });
  const more = !isOpen && link(`more ${title}`, { links: title }, {}, 'Show more');
  const cut = shown.length < assets.length && make('p', {}, `The first ${number(shown.length)} are listed. `, more);
  const heading = make('h3', {}, `${title} (${number(assets.length)})`);
  return make('div', {}, heading, make('ul', { 'data-roving': '' }, ...items), cut);
}
