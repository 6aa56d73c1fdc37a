// Divides a rectangle among weighed items.
import { totalBytes } from './catalog';

export type Box = Record<'left' | 'top' | 'width' | 'height', number>;

/** Gives each item its share of a box. It halves them by weight across the longer side, to keep them near square. */
export function layOut<T extends { bytes: number }>(items: T[], box: Box): [T, Box][] {
  if (items.length <= 1) return items.map((item) => [item, box]);
  const count = firstHalf(items);
  const share = totalBytes(items.slice(0, count)) / totalBytes(items);
  const [start, length] = box.width > box.height ? (['left', 'width'] as const) : (['top', 'height'] as const);
  const cut = box[length] * share;
  return [
    ...layOut(items.slice(0, count), { ...box, [length]: cut }),
    ...layOut(items.slice(count), { ...box, [start]: box[start] + cut, [length]: box[length] - cut }),
  ];
}

/** Returns how many of the first items weigh nearest to half. It leaves at least one on each side. */
function firstHalf(items: { bytes: number }[]): number {
  const half = totalBytes(items) / 2;
  let taken = 0;
  for (const [count, item] of items.entries()) {
    if (count > 0 && taken + item.bytes / 2 >= half) return count;
    taken += item.bytes;
  }
  return items.length - 1;
}
