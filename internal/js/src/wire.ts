// Values cross to packcook as JSON, with the bytes of typed arrays beside it. pack/authored is the other side.

export interface Message {
  json: string;
  blobs: Uint8Array[];
}

/** A request, a call or an answer. */
export type Frame = Record<string, unknown>;

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

export function encode(frame: Frame): Message {
  const blobs: Uint8Array[] = [];
  const json = JSON.stringify(frame, function (this: Frame, key: string, converted: unknown) {
    const value = this[key]; // before toJSON, which a Buffer has
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return converted;
    const tag = tagOf(value);
    if (ArrayBuffer.isView(value)) blobs.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    else if (tag === 'ArrayBuffer') blobs.push(new Uint8Array(value as ArrayBuffer));
    else if (tag === 'Map' || tag === 'Set') throw new TypeError(`"${key}" is a ${tag}, which an asset cannot hold`);
    else return converted;
    return { $binary: blobs.length - 1, class: tag };
  });
  return { json, blobs };
}

export function decode({ json, blobs }: Message): Frame {
  if (blobs.length === 0) return JSON.parse(json);
  return JSON.parse(json, (_, value) => {
    if (typeof value?.$binary !== 'number') return value;
    const { buffer } = new Uint8Array(blobs[value.$binary] ?? []); // a copy: aligned, private and of this realm
    const Class = (globalThis as unknown as Record<string, new (buffer: ArrayBuffer) => unknown>)[value.class];
    return Class === undefined || value.class === 'ArrayBuffer' ? buffer : new Class(buffer);
  });
}

/** The fields of anything thrown, or of one of the engine's structured errors. */
export function describeError(error: unknown): Frame {
  const fields = (typeof error === 'object' && error !== null ? error : { message: String(error) }) as Frame;
  const described: Frame = {};
  for (const name of ['name', 'message', 'stack', 'code', 'expected', 'actual', 'hint']) {
    if (typeof fields[name] === 'string') described[name] = fields[name];
  }
  if (fields.detail !== undefined) described.detail = show(fields.detail);
  return described;
}

/** A value as console prints it. */
export function show(value: unknown): string {
  try {
    const plain = (_: string, item: unknown) => (ArrayBuffer.isView(item) ? `${tagOf(item)}(${item.byteLength} bytes)` : item);
    return typeof value === 'object' && !(value instanceof Error) ? JSON.stringify(value, plain) : String(value);
  } catch {
    return tagOf(value);
  }
}
