// The keyboard's way through the page. A long group of links, marked with data-roving, is one stop for Tab, and the
// arrows move within it.

const linksOf = (group: Element) => [...group.querySelectorAll<HTMLElement>('a')];

export const withKey = (key: string) => document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);

/** Draws, and then gives the focus back to what had it, wherever that is now. If it is gone, its group takes over. */
export function keepingFocus(draw: () => void): void {
  const focused = document.activeElement as HTMLElement | null;
  const key = focused?.dataset.key;
  const region = focused?.parentElement?.closest('[id]');
  draw();
  if (key) {
    const successor = withKey(key) ?? region?.querySelector('a') ?? withKey('title');
    successor?.focus({ preventScroll: true });
  }
  for (const group of document.querySelectorAll('[data-roving]')) placeTabStop(group);
}

function placeTabStop(group: Element): void {
  const links = linksOf(group);
  const stop = links.find((a) => a === document.activeElement) ?? links.find((a) => a.ariaCurrent) ?? links[0];
  for (const a of links) a.tabIndex = a === stop ? 0 : -1;
}

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowRight: 1,
  ArrowUp: -1,
  ArrowLeft: -1,
  PageDown: 10,
  PageUp: -10,
  End: Number.POSITIVE_INFINITY,
  Home: Number.NEGATIVE_INFINITY,
};

export function followArrows(): void {
  document.addEventListener('keydown', (event) => {
    const from = event.target as HTMLElement;
    const group = from.closest('[data-roving]');
    const step = STEPS[event.key];
    if (!group || !step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const links = linksOf(group);
    links[Math.min(Math.max(links.indexOf(from) + step, 0), links.length - 1)]?.focus();
    placeTabStop(group);
  });
}
