// Values cross to packcook as JSON, with the bytes of typed arrays beside it. pack/authored is the other side.

/** @typedef {{ json: string, blobs: Uint8Array[] }} Message */
/** @typedef {Record<string, unknown>} Frame A request, a call or an answer. */

/** @param {unknown} value */
const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

/** @type {(frame: Frame) => Message} */
export function encode(frame) {
  /** @type {Uint8Array[]} */
  const blobs = [];
  /** @type {(this: Frame, key: string, converted: unknown) => unknown} */
  function replace(key, converted) {
    const value = this[key]; // before toJSON, which a Buffer has
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return converted;
    const tag = tagOf(value);
    if (ArrayBuffer.isView(value)) blobs.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    else if (tag === 'ArrayBuffer') blobs.push(new Uint8Array(/** @type {ArrayBuffer} */ (value)));
    else if (tag === 'Map' || tag === 'Set') throw new TypeError(`"${key}" is a ${tag}, which an asset cannot hold`);
    else return converted;
    return { $binary: blobs.length - 1, class: tag };
  }
  return { json: JSON.stringify(frame, replace), blobs };
}

/** @type {(message: Message) => Frame} */
export function decode({ json, blobs }) {
  if (blobs.length === 0) return JSON.parse(json);
  return JSON.parse(json, (_, value) => {
    if (typeof value?.$binary !== 'number') return value;
    const { buffer } = new Uint8Array(blobs[value.$binary] ?? []); // a copy: aligned, private and of this realm
    const Class = Reflect.get(globalThis, value.class);
    return Class === undefined || value.class === 'ArrayBuffer' ? buffer : new Class(buffer);
  });
}

/**
 * The line that goes before a message's blobs on a stream.
 * @type {(message: Message) => string}
 */
export const lineOf = ({ json, blobs }) => `{"blobs":[${blobs.map((blob) => blob.length)}],${json.slice(1)}\n`;

/**
 * The fields of anything thrown, or of one of the engine's structured errors.
 * @type {(error: unknown) => Frame}
 */
export function describeError(error) {
  const fields = /** @type {Frame} */ (
    typeof error === 'object' && error !== null ? error : { message: String(error) }
  );
  /** @type {Frame} */
  const described = {};
  for (const name of ['name', 'message', 'stack', 'code', 'expected', 'actual', 'hint']) {
    if (typeof fields[name] === 'string') described[name] = fields[name];
  }
  if (fields.detail !== undefined) described.detail = show(fields.detail);
  return described;
}

/**
 * A value as console prints it.
 * @type {(value: unknown) => string}
 */
export function show(value) {
  try {
    /** @type {(key: string, item: unknown) => unknown} */
    const plain = (_, item) => (ArrayBuffer.isView(item) ? `${tagOf(item)}(${item.byteLength} bytes)` : item);
    return typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value, plain) : String(value);
  } catch {
    return tagOf(value);
  }
}
