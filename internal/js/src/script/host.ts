// The harness's side of its conversation with packcook. internal/producer/script/calls.go answers the calls.
import { decode, encode, type Frame, type Message } from '../../../../vite/protocol/wire.js';

/** What an executor provides, as the global `packcookHost`. */
export interface Host {
  /** The script's memory limit, in bytes. */
  memory: number;
  /** Sends a call to packcook, and blocks until the reply comes. */
  exchange(message: Message): Message;
  /** Returns one of Node's own modules. Only the Node executor has this. */
  builtin?(name: string): unknown;
}

export const scope = globalThis as unknown as Record<string, unknown>;
export const host = scope.packcookHost as Host;
delete scope.packcookHost;

/** About how many bytes packcook needs to hold one value of a message, and one object, besides their text. */
const valueBytes = 40;
const objectBytes = 320;

function count(text: string, character: string): number {
  let found = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) found++;
  return found;
}

/**
 * Whether packcook would need more than the script's memory limit to hold a message. The executor's own limit does not
 * ensure that: a script can return one array many times over, and a value takes more room in Go than in JavaScript.
 */
function isTooLarge({ json, blobs }: Message): boolean {
  const room = host.memory - json.length - blobs.reduce((sum, blob) => sum + blob.length, 0);
  if (json.length * objectBytes <= room) return false; // It fits whatever it holds, so there is no need to count.
  return count(json, ',') * valueBytes + count(json, '{') * objectBytes > room;
}

/** Makes a call and returns the reply. A call that is too large ends the run. */
export function call(frame: Frame): Frame {
  const message = encode(frame);
  return decode(host.exchange(isTooLarge(message) ? encode({ op: 'tooLarge' }) : message));
}
