// Gives a plugin its text files as they count in a key: UTF-8, with no byte order mark and with LF line ends.
// Otherwise two checkouts with one key could give two results.

/** This is the same list as isText has in internal/engine/source. */
export const TEXT_FILE = /\.(json|gltf|wgsl|[mc]?[jt]s|[jt]sx|ies|txt|fbx|obj|mtl|stl|html|css|svg|cube)$/i;

/** @type {Record<string, string>} The encodings that a byte order mark announces. */
const BYTE_ORDERS = { fffe: 'utf-16le', feff: 'utf-16be' };

/** @type {(stored: Buffer) => Buffer} */
export function asItCounts(stored) {
  const order = BYTE_ORDERS[stored.toString('hex', 0, 2)];
  const bytes = order ? Buffer.from(new TextDecoder(order).decode(stored)) : stored;
  if (bytes.includes(0)) return stored; // The name misleads, as with a GLB called .gltf.
  const text = bytes.toString('latin1').replace(/^\xEF\xBB\xBF/, '');
  return Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1');
}
