// What the reader has chosen. All of it is in the URL's fragment, so Back, a reload and a shared link restore it.

/** These belong to the viewer of one asset, and are dropped when another is chosen. */
const VIEWER_NAMES = [
  ...['channels', 'mip', 'scale', 'compare', 'stops'],
  ...['yaw', 'pitch', 'zoom', 'right', 'up', 'clip', 'time', 'on'],
  ...['text', 'height'],
] as const;

/**
 * `list`, `q`, `kind` and `in` narrow the assets to a list, a search, a kind and a folder or file. `rest` then leaves
 * out that many of the largest tiles. `by` is `kind` if the map starts with kinds rather than folders.
 */
type Name =
  | ('list' | 'q' | 'kind' | 'in' | 'rest' | 'by')
  | ('sort' | 'reverse' | 'rows' | 'exact')
  | ('asset' | 'links' | 'wide')
  | (typeof VIEWER_NAMES)[number];

/** New values for some names. An empty one stands for the default. */
export type Choice = Partial<Record<Name, string>>;

/** The names that each name resets when it changes. */
const DEPENDANTS: Partial<Record<Name, readonly Name[]>> = {
  list: ['rest', 'rows'],
  q: ['rest', 'rows'],
  kind: ['rest', 'rows'],
  in: ['rest', 'rows'],
  by: ['rest', 'rows'],
  asset: ['links', ...VIEWER_NAMES],
};

/** Browsers limit how often a page may replace its URL. */
const WRITE_DELAY_MS = 200;

const fromUrl = () => new URLSearchParams(location.hash.slice(1));

let current = fromUrl();
let pendingWrite: number | undefined;
let onNavigate: (isRestored: boolean) => void;

export const chosen = (name: Name) => current.get(name) ?? '';

export function chosenNumber(name: Name, otherwise = 0): number {
  const number = Number.parseFloat(chosen(name));
  return Number.isFinite(number) ? number : otherwise;
}

function after(choice: Choice): URLSearchParams {
  const next = new URLSearchParams(current);
  const entries = Object.entries(choice) as [Name, string][];
  for (const [name, value] of entries) {
    if (value === chosen(name)) continue;
    for (const dependant of DEPENDANTS[name] ?? []) next.delete(dependant);
  }
  for (const [name, value] of entries) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  return next;
}

export const urlOf = (choice: Choice) => `#${after(choice)}`;

function writeNow(): void {
  if (pendingWrite === undefined) return;
  window.clearTimeout(pendingWrite);
  pendingWrite = undefined;
  history.replaceState(null, '', urlOf({}));
}

/** Makes a choice that is no step for Back, such as typing or dragging. The caller draws what it changes. */
export function adjust(choice: Choice): void {
  current = after(choice);
  pendingWrite ??= window.setTimeout(writeNow, WRITE_DELAY_MS);
}

/** Makes a choice that Back undoes, and draws the page. */
export function go(choice: Choice): void {
  writeNow();
  const before = urlOf({});
  current = after(choice);
  if (urlOf({}) !== before) history.pushState(null, '', urlOf({}));
  onNavigate(false);
}

/** Calls a function after each step, and tells it whether the browser took that step rather than the page. */
export function followNavigation(draw: typeof onNavigate): void {
  onNavigate = draw;
  window.addEventListener('popstate', () => {
    window.clearTimeout(pendingWrite);
    pendingWrite = undefined;
    current = fromUrl();
    draw(true);
  });
}
