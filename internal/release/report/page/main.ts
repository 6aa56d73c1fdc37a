// The script of the report and of the inspector. It draws the page from the data and from the reader's choices, and
// draws it again when either changes.
import { Catalog } from './catalog';
import { showDetails } from './details';
import { byId, followLinks } from './dom';
import { followArrows, keepingFocus, withKey } from './focus';
import { offerCaches, showChecks } from './footer';
import { showLists } from './lists';
import { showProblems, showStatus } from './problems';
import { select } from './selection';
import { type Connection, follow, ROUTES } from './server';
import { adjust, chosen, followNavigation, go } from './state';
import { showTable } from './table';
import { showMap } from './treemap';
import { closeViewer } from './viewers/host';

const search = byId<HTMLInputElement>('search');
const byKind = byId<HTMLInputElement>('byKind');
const exact = byId<HTMLInputElement>('exact');

let catalog = ROUTES ? undefined : new Catalog(JSON.parse(byId('data').textContent ?? ''));
let connection: Connection = { isUp: true, lastAnswer: new Date() };
let openGuid = chosen('asset');

/** Reports whether the details hide the rest of the page, as they do on a narrow screen. */
const detailsCover = () => getComputedStyle(byId('details')).position === 'fixed' && !byId('details').hidden;

function draw(): void {
  keepingFocus(() => {
    showStatus(catalog?.data, connection);
    if (search.value !== chosen('q')) search.value = chosen('q');
    byKind.checked = chosen('by') === 'kind';
    exact.checked = Boolean(chosen('exact'));
    byId('details').hidden = !catalog || !chosen('asset');
    byId('details').classList.toggle('wide', Boolean(chosen('wide')));
    byId('overview').inert = detailsCover();
    if (catalog) drawCatalog(catalog);
  });
}

function drawCatalog(shown: Catalog): void {
  const assets = select(shown);
  showProblems(shown);
  showLists(shown);
  showMap(shown, assets);
  showTable(shown, assets);
  showDetails(shown);
  if (!ROUTES) showChecks(shown.data);
}

/** Draws a step of the reader's, and moves the focus if the step has hidden what had it. */
function drawStep(isRestored: boolean): void {
  const before = openGuid;
  openGuid = chosen('asset');
  // A viewer reads its settings when it opens, and the browser may have brought back others.
  if (isRestored) closeViewer();
  draw();
  if (before === openGuid) return;
  if (!openGuid) (withKey(`row ${before}`) ?? search).focus({ preventScroll: true });
  else if (detailsCover()) withKey('title')?.focus();
}

function followShortcuts(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).matches('input[type="search"], input[type="text"], select');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === 'Escape') go({ asset: '', wide: '' });
  if (event.key === '/') {
    event.preventDefault();
    search.focus();
  }
}

function goToProblems(event: Event): void {
  if (!(event.target instanceof HTMLButtonElement)) return;
  if (detailsCover()) go({ asset: '', wide: '' });
  byId('problems').focus();
  window.scrollTo(0, 0);
}

search.addEventListener('input', () => {
  adjust({ q: search.value });
  draw();
});
byKind.addEventListener('change', () => go({ by: byKind.checked ? 'kind' : '', kind: '', in: '' }));
exact.addEventListener('change', () => go({ exact: exact.checked ? '1' : '' }));
byId('status').addEventListener('click', goToProblems);
document.addEventListener('keydown', followShortcuts);
window.addEventListener('resize', draw);
followLinks();
followArrows();
followNavigation(drawStep);

// The top bar grows with its message, and all that sticks to the top must stay below it.
new ResizeObserver(() => {
  document.documentElement.style.setProperty('--top', `${byId('top').offsetHeight}px`);
}).observe(byId('top'));

draw();
if (ROUTES) {
  offerCaches();
  void follow((now, data) => {
    // What a viewer asked for while the server was gone has failed.
    if (now.isUp && !data) closeViewer();
    connection = now;
    catalog = data ? new Catalog(data) : catalog;
    draw();
  });
}
