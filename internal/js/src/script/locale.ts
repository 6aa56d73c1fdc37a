// A script has no locale. Each method that takes one either does what its arguments ask, in the same way under both
// executors, or throws. None may ignore an argument, because the script would then ship what its author did not mean.
import { type Collation, comparatorOf } from './collation';
import { scope } from './host';

/** Throws unless the preferred locale is English or none, with no extension such as `-u-kn`. */
function needEnglish(method: string, locales: unknown): void {
  const locale = Array.isArray(locales) ? locales[0] : locales;
  if (locale === undefined || /^(en|und)(-latn)?(-[a-z]{2}|-\d{3})?$/i.test(String(locale))) return;
  throw new RangeError(`a script's ${method} knows only English, not the locale ${JSON.stringify(locale)}`);
}

/** Returns an option of localeCompare, which must be one of some choices. The first is its default. */
function choose<T extends string>(options: Record<string, unknown>, name: string, ...choices: [T, ...T[]]): T {
  const value = options[name] === undefined ? choices[0] : (String(options[name]) as T);
  if (choices.includes(value)) return value;
  throw new RangeError(`a script's localeCompare takes ${name} ${choices.join(' or ')}, not ${value}`);
}

function collationOf(options: Record<string, unknown>): Collation {
  choose(options, 'usage', 'sort');
  choose(options, 'collation', 'default');
  return {
    sensitivity: choose(options, 'sensitivity', 'variant', 'base', 'accent', 'case'),
    caseFirst: choose(options, 'caseFirst', 'false', 'lower', 'upper'),
    numeric: Boolean(options.numeric),
    ignorePunctuation: Boolean(options.ignorePunctuation),
  };
}

const plainComparator = comparatorOf(collationOf({}));
const comparators = new Map<string, typeof plainComparator>();

function comparatorFor(options: Record<string, unknown>): typeof plainComparator {
  const collation = collationOf(options);
  const name = Object.values(collation).join();
  const comparator = comparators.get(name) ?? comparatorOf(collation);
  comparators.set(name, comparator);
  return comparator;
}

function localeCompare(this: string, other: string, locales?: unknown, options?: object): number {
  if (locales !== undefined) needEnglish('localeCompare', locales);
  const compare = options === undefined ? plainComparator : comparatorFor(options as Record<string, unknown>);
  return compare(String(this), String(other));
}

/** Replaces a method that formats for a locale with one that takes no arguments, and gives the plain text. */
function formatPlainly(prototype: object, method: string): void {
  Reflect.set(prototype, method, function (this: unknown, locales?: unknown, options?: unknown) {
    if (locales === undefined && options === undefined) return String(this);
    throw new RangeError(`a script's ${method} takes no locale or options; format the value yourself`);
  });
}

export function installLocale(): void {
  String.prototype.localeCompare = localeCompare;
  String.prototype.toLocaleLowerCase = function (locales?: unknown) {
    needEnglish('toLocaleLowerCase', locales);
    return String(this).toLowerCase();
  };
  String.prototype.toLocaleUpperCase = function (locales?: unknown) {
    needEnglish('toLocaleUpperCase', locales);
    return String(this).toUpperCase();
  };

  const typedArray = Object.getPrototypeOf(Uint8Array.prototype);
  for (const prototype of [Number.prototype, BigInt.prototype, Date.prototype, Array.prototype, typedArray]) {
    formatPlainly(prototype, 'toLocaleString');
  }
  formatPlainly(Date.prototype, 'toLocaleDateString');
  formatPlainly(Date.prototype, 'toLocaleTimeString');
  delete scope.Intl; // A library can test for it, and any other use is an error.
}
