import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';

/** Waits until a function gives a value, or a text that matches a pattern. */
export async function until(read, want) {
  const check = want instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + 20_000; ; await setTimeout(50)) {
    try {
      return check(await read(), want);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
