// Lets a module that exports the engine's `importers` and `cookers` speak the protocol of docs/plugins.md.
// It serves one request at a time, and each answer says what the plugin has learned since the one before.
import { writeSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Memory, Notebook } from '../../../../vite/protocol/memory.js';
import { takeNotesWith, withoutNotes } from '../../../../vite/protocol/notes.js';
import { type Producers, produce } from '../../../../vite/protocol/producers.js';
import { track } from '../../../../vite/protocol/track.js';
import { decode, describeError, encode, type Frame, type Message } from '../../../../vite/protocol/wire.js';
import { receive, send } from '../stdio';
import { trackMachine } from './machine';
import { trackModules } from './modules';

const PRINTED_LIMIT = 2000;

const project = process.cwd();
const memory = new Memory(project);

/** The request that is being served, with its notes and what it has printed. The first is always `describe`. */
let request = decode(receive());
let notebook = new Notebook();
let printed = '';

/** Sends a frame, and waits for the next. */
function exchange(message: Message): Frame {
  return withoutNotes(() => {
    send(message);
    return decode(receive());
  });
}

/** What the plugin prints travels in the answer, so that it harms no frame and is shown with the right cook. */
function capture(text: string | Uint8Array, ...rest: unknown[]): boolean {
  printed = (printed + Buffer.from(text).toString()).slice(-PRINTED_LIMIT);
  const done = rest.at(-1);
  if (typeof done === 'function') process.nextTick(done);
  return true;
}

process.stdout.write = capture;
process.stderr.write = capture;
track();
trackMachine();
takeNotesWith(() => notebook.take);
const collectImports = trackModules(String(request.hooks));
syncBuiltinESMExports();

function learned(): Frame {
  collectImports();
  return memory.report(request, notebook);
}

/** A dev server must watch what a plugin had read when it crashed, since an edit there may be the repair. */
function sayLastWords(): void {
  writeSync(2, printed);
  const message = encode({ op: 'exiting', ...learned() });
  withoutNotes(() => send(message));
}

async function load(entry: string): Promise<Producers> {
  const exported = await import(pathToFileURL(entry).href);
  const isNamed = exported.importers || exported.cookers;
  const { importers = [], cookers = [] }: Partial<Producers> = isNamed ? exported : (exported.default ?? {});
  return { importers, cookers };
}

async function answer(loading: Promise<Producers>): Promise<Message> {
  const job = { request, notebook, project, call: (frame: Frame) => exchange(encode(frame)) };
  // The plugin's code is among what it has learned. Paths are the one other thing that sets Windows apart.
  const identity = request.op === 'describe' ? `node ${process.version} ${sep}` : undefined;
  try {
    const result = await produce(await loading, job);
    return encode({ op: 'result', ...result, identity, ...learned(), printed });
  } catch (error) {
    return encode({ op: 'error', error: describeError(error), ...learned(), printed });
  }
}

const loading = load(process.argv[1] ?? '');
for (;;) {
  process.on('exit', sayLastWords);
  const message = await answer(loading);
  process.off('exit', sayLastWords);
  notebook = new Notebook();
  printed = '';
  request = exchange(message);
}
