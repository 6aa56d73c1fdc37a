// Values cross to packcook as JSON, with the bytes of typed arrays beside it. pack/authored is the other side.

/** @typedef {{ json: string, blobs: Uint8Array[] }} Message */
/** @typedef {Record<string, unknown>} Frame A request, a call or an answer. */

/**
 * Names a value's class. Unlike instanceof, it works on a value of another realm, as a script's values are.
 * @param {unknown} value
 */
const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/** @type {(value: object, tag: string) => Uint8Array | undefined} */
function bytesOf(value, tag) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return tag === 'ArrayBuffer' ? new Uint8Array(/** @type {ArrayBuffer} */ (value)) : undefined;
}

/** @type {(frame: Frame) => Message} */
export function encode(frame) {
  /** @type {Uint8Array[]} */
  const blobs = [];
  /** @type {(this: Frame, key: string, converted: unknown) => unknown} */
  function replace(key, converted) {
    const value = this[key]; // This is the value before its toJSON, which a Buffer has.
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return converted;
    const tag = tagOf(value);
    if (tag === 'Map' || tag === 'Set') throw new TypeError(`"${key}" is a ${tag}, which an asset cannot hold`);
    const bytes = bytesOf(value, tag);
    if (bytes === undefined) return converted;
    blobs.push(bytes);
    return { $binary: blobs.length - 1, class: tag };
  }
  return { json: JSON.stringify(frame, replace), blobs };
}

/** @type {(message: Message) => Frame} */
export function decode({ json, blobs }) {
  if (blobs.length === 0) return JSON.parse(json);
  return JSON.parse(json, (_, value) => {
    if (typeof value?.$binary !== 'number') return value;
    // The copy is aligned for any class, is shared with nothing, and belongs to this realm.
    const { buffer } = new Uint8Array(blobs[value.$binary] ?? []);
    const Class = Reflect.get(globalThis, value.class);
    return Class === undefined || value.class === 'ArrayBuffer' ? buffer : new Class(buffer);
  });
}

/**
 * Returns the line that goes before a message's blobs on a stream.
 * @type {(message: Message) => string}
 */
export const lineOf = ({ json, blobs }) => `{"blobs":[${blobs.map((blob) => blob.length)}],${json.slice(1)}\n`;

/**
 * Returns the fields of anything thrown, or of one of the engine's structured errors.
 * @type {(error: unknown) => Frame}
 */
export function describeError(error) {
  const isObject = typeof error === 'object' && error !== null;
  const fields = /** @type {Frame} */ (isObject ? error : { message: String(error) });
  /** @type {Frame} */
  const described = {};
  for (const name of ['name', 'message', 'stack', 'code', 'expected', 'actual', 'hint']) {
    if (typeof fields[name] === 'string') described[name] = fields[name];
  }
  if (fields.detail !== undefined) described.detail = show(fields.detail);
  return described;
}

/**
 * Returns a value as the console prints it.
 * @type {(value: unknown) => string}
 */
export function show(value) {
  try {
    /** @type {(key: string, item: unknown) => unknown} */
    const plain = (_, item) => (ArrayBuffer.isView(item) ? `${tagOf(item)}(${item.byteLength} bytes)` : item);
    return typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value, plain) : String(value);
  } catch {
    return tagOf(value); // It has a cycle or a BigInt, or its own conversion throws.
  }
}
