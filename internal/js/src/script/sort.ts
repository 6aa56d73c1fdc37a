// One sorting algorithm for both executors.
//
// With a consistent comparator, every stable sort gives the same order. With another, such as the shuffle
// `() => Math.random() - 0.5`, the order depends on which comparisons are made, and QuickJS and V8 make different ones.
// A sort with no comparator is consistent, so it stays native.

type Comparator = (a: unknown, b: unknown) => number;
type List = { length: number; [index: number]: unknown };

/** Runs of this length are sorted by insertion, which is faster than merging them. */
const runLength = 6;

function insertionSort(items: unknown[], start: number, end: number, compare: Comparator): void {
  for (let next = start + 1; next < end; next++) {
    const item = items[next];
    let at = next;
    for (; at > start && compare(items[at - 1], item) > 0; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

/** Merges two sorted runs that lie side by side. */
function merge(items: unknown[], start: number, middle: number, end: number, compare: Comparator): void {
  if (!(compare(items[middle - 1], items[middle]) > 0)) return;
  const first = items.slice(start, middle);
  const count = first.length;
  let left = 0;
  let right = middle;
  let to = start;
  while (left < count && right < end) {
    items[to++] = compare(first[left], items[right]) > 0 ? items[right++] : first[left++];
  }
  while (left < count) items[to++] = first[left++];
}

/** A stable merge sort. It asks only whether a result is above zero, so a comparator like `a > b` sorts too. */
function mergeSort(items: unknown[], compare: Comparator): void {
  const { length } = items;
  for (let start = 0; start < length; start += runLength) {
    insertionSort(items, start, Math.min(start + runLength, length), compare);
  }
  for (let width = runLength; width < length; width *= 2) {
    for (let start = 0; start + width < length; start += 2 * width) {
      merge(items, start, start + width, Math.min(start + 2 * width, length), compare);
    }
  }
}

/** Sorts as the language says: undefined goes last without being compared, and holes go after that. */
function sortInPlace(list: List, compare: Comparator): List {
  const { length } = list;
  const items: unknown[] = [];
  let undefinedCount = 0;
  for (let i = 0; i < length; i++) {
    const item = list[i];
    if (item !== undefined) items.push(item);
    else if (i in list) undefinedCount++;
  }
  mergeSort(items, compare);
  const filled = items.length + undefinedCount;
  for (let i = 0; i < filled; i++) list[i] = items[i];
  for (let i = filled; i < length; i++) delete list[i];
  return list;
}

type Sort = (this: List, compare?: Comparator) => List;

function replaceSorts(prototype: { sort: Sort; toSorted: Sort }, copy: (list: List) => List): void {
  const native = { sort: prototype.sort, toSorted: prototype.toSorted };
  prototype.sort = function sort(compare) {
    return typeof compare === 'function' ? sortInPlace(this, compare) : native.sort.call(this, compare);
  };
  prototype.toSorted = function toSorted(compare) {
    return typeof compare === 'function' ? sortInPlace(copy(this), compare) : native.toSorted.call(this, compare);
  };
}

export function installSort(): void {
  replaceSorts(Array.prototype as never, (list) => Array.from(list));
  const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
  replaceSorts(typedArray, (list) => typedArray.slice.call(list));
}
