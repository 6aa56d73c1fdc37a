// URL for the embedded executor, which has none. Modules of the engine name the files beside them as they load, with
// `new URL('./file', import.meta.url)`. So this does that much, exactly as Node does, and refuses all else.

const SCHEME = 'file://';

/** A path that no rule of the standard would escape or read as anything more. */
const PLAIN_PATH = /^(?!\/\/)(?:[\w./@+~$&=,;!*()-]|%(?!2e))*$/i;

/** The message starts as that for a missing global does, so that packcook gives the same advice. */
function refuse(use: string): never {
  throw new ReferenceError(`URL is not defined for ${use}`);
}

function pathOf(url: string): string {
  const path = url.slice(SCHEME.length);
  return url.startsWith(`${SCHEME}/`) && PLAIN_PATH.test(path) ? withoutDots(path) : refuse(url);
}

function withoutDots(path: string): string {
  const names = path.split('/').slice(1);
  const kept: string[] = [];
  for (const name of names) {
    if (name === '..') kept.pop();
    else if (name !== '.') kept.push(name);
  }
  if (names.at(-1) === '.' || names.at(-1) === '..') kept.push('');
  return `/${kept.join('/')}`;
}

function resolve(reference: string, base: string): string {
  const from = pathOf(base);
  if (reference.startsWith(SCHEME)) return pathOf(reference);
  if (!PLAIN_PATH.test(reference)) return refuse(reference);
  if (reference === '') return from;
  const folder = reference.startsWith('/') ? '' : from.slice(0, from.lastIndexOf('/') + 1);
  return withoutDots(folder + reference);
}

export class FileURL {
  readonly #path: string;

  constructor(reference: unknown, base?: unknown) {
    this.#path = base === undefined ? pathOf(String(reference)) : resolve(String(reference), String(base));
  }

  get href(): string {
    return SCHEME + this.#path;
  }

  get pathname(): string {
    return this.#path;
  }

  get protocol(): string {
    return 'file:';
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }
}

// A member that was merely absent would give other bytes than Node does, and no error.
const otherMembers = ['origin', 'username', 'password', 'host', 'hostname', 'port', 'search', 'searchParams', 'hash'];
for (const name of otherMembers) Object.defineProperty(FileURL.prototype, name, { get: () => refuse(name) });
for (const name of ['parse', 'canParse']) Object.defineProperty(FileURL, name, { value: () => refuse(name) });
