// Replaces functions of Node's with ones that take notes. While no notes are taken, they behave as before.
import { cannotRecord, isCalledByNode, isNoting } from './notes.js';

/**
 * @typedef {(...args: unknown[]) => unknown} Callable
 * @typedef {(call: Callable, args: unknown[]) => unknown} Interceptor Stands in for a function, which `call` runs.
 */

/**
 * A proxy keeps all else about the function: its members, its prototype, and what util.promisify makes of it.
 * @type {(owner: object, name: string, handler: ProxyHandler<Callable>) => void}
 */
function replace(owner, name, handler) {
  const original = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const enumerable = Object.prototype.propertyIsEnumerable.call(owner, name);
  const value = new Proxy(original, handler);
  Reflect.defineProperty(owner, name, { value, enumerable, writable: true, configurable: true });
}

/** @type {(owner: object, name: string, interceptor: Interceptor) => void} */
export function intercept(owner, name, interceptor) {
  replace(owner, name, {
    apply(original, self, args) {
      if (!isNoting()) return Reflect.apply(original, self, args);
      return interceptor((...given) => Reflect.apply(original, self, given), args);
    },
  });
}

/**
 * Has a function or a class tell of each use, unless Node uses it for ends of its own.
 * @type {(owner: object, name: string, tell: (args: unknown[]) => void) => void}
 */
export function onUse(owner, name, tell) {
  /** @type {ProxyHandler<Callable>['apply'] & {}} */
  function apply(original, self, args) {
    if (isNoting() && !isCalledByNode(apply)) tell(args);
    return Reflect.apply(original, self, args);
  }
  /** @type {ProxyHandler<Callable>['construct'] & {}} */
  function construct(original, args, target) {
    if (isNoting() && !isCalledByNode(construct)) tell(args);
    return Reflect.construct(original, args, target);
  }
  replace(owner, name, { apply, construct });
}

/**
 * Has a value tell of each read, unless Node reads it for ends of its own.
 * @type {(owner: object, name: string, tell: () => void) => void}
 */
export function onRead(owner, name, tell) {
  let value = Reflect.get(owner, name);
  function get() {
    if (isNoting() && !isCalledByNode(get)) tell();
    return value;
  }
  /** @param {unknown} given */
  function set(given) {
    value = given;
  }
  Reflect.defineProperty(owner, name, { get, set, configurable: true });
}

/**
 * Treats every function of a module as one that cannot be recorded, but for those that are known to be pure.
 * So a function that a later Node adds is safe from the start.
 * @type {(owner: object, label: string, pure: RegExp) => void}
 */
export function distrust(owner, label, pure) {
  for (const name of Object.keys(owner)) {
    if (!pure.test(name)) onUse(owner, name, () => cannotRecord(`calls ${label}.${name}`));
  }
}
