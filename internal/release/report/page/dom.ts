/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
// Makes and updates elements. Users' text reaches the document only as text nodes and as values of attributes, so no
// asset can put markup into the page.
import { type Choice, go, urlOf } from './state';

/** Whatever is false or undefined is left out. */
export type Content = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

export const byId = <T extends HTMLElement>(id: string) => document.getElementById(id) as T;

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...content: Content[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.append(...content.filter((item): item is Node | string => Boolean(item)));
  return element;
}

/** Returns a link that makes a choice. Its key names it from one drawing to the next, so that it keeps the focus. */
export function link(key: string, choice: Choice, attributes: Attributes, ...content: Content[]): HTMLElement {
  const own = { href: urlOf(choice), 'data-key': key, 'data-choice': JSON.stringify(choice) };
  return make('a', { ...own, ...attributes }, ...content);
}

/** Has a plain click on a link make its choice. Any other click is the browser's, as for a new tab. */
export function followLinks(): void {
  document.addEventListener('click', (event) => {
    const choice = (event.target as Element).closest<HTMLElement>('a[data-choice]')?.dataset.choice;
    if (!choice || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(JSON.parse(choice));
  });
}

/**
 * Gives an element new content, and changes only what differs. So pictures do not flicker, and selections, scrolling
 * and open sections last through an update. The content must have no listeners, since its nodes may not be used.
 */
export function update(element: Element, ...content: Content[]): void {
  patchChildren(element, make('div', {}, ...content));
}

function patchChildren(shown: Element, wanted: Element): void {
  const olds = [...shown.childNodes];
  const news = [...wanted.childNodes];
  for (const [position, node] of news.entries()) {
    const old = olds[position];
    if (!old) shown.append(node);
    else if (old instanceof Element && node instanceof Element && old.tagName === node.tagName) patch(old, node);
    else if (!old.isEqualNode(node)) old.replaceWith(node);
  }
  for (const old of olds.slice(news.length)) old.remove();
}

function patch(shown: Element, wanted: Element): void {
  // A picture would go on showing its last source until the next had loaded.
  if (shown.getAttribute('data-of') !== wanted.getAttribute('data-of')) {
    shown.replaceWith(wanted);
    return;
  }
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name) && name !== 'open' && name !== 'tabindex') shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value && name !== 'open') shown.setAttribute(name, value);
  }
  patchChildren(shown, wanted);
}
