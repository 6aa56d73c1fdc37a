// Answers packcook's requests to the importers and cookers that were given to the plugin, and so run inside Vite.
//
// Vite's own work shares the process, and so do other requests. Notes are therefore taken only of what runs in the
// asynchronous context of a request.
/** @import { Producers } from '../protocol/producers.js' */
/** @import { Frame, Message } from '../protocol/wire.js' */
import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout } from 'node:timers/promises';
import { Memory, Notebook } from '../protocol/memory.js';
import { takeNotesWith } from '../protocol/notes.js';
import { produce } from '../protocol/producers.js';
import { track } from '../protocol/track.js';
import { describeError, encode } from '../protocol/wire.js';

/** How long a finished cook waits to learn whether the files that another has read are that cook's alone. */
const PATIENCE_MS = 1000;

/** @type {AsyncLocalStorage<Notebook>} */
const notebooks = new AsyncLocalStorage();

/**
 * Producers keep what they remember for as long as Vite runs, which may be longer than one packcook does, as with
 * `vite build --watch`. So there is one Memory for each project, however often packcook is started.
 * @type {Map<string, Memory>}
 */
const memories = new Map();

export class InlineProducers {
  #producers;
  #project;
  #memory;
  #send;
  /** @type {Map<unknown, (answer: Frame) => void>} The conversations that have made a call to packcook, by number. */
  #calling = new Map();
  /** @type {Map<Notebook, Promise<unknown>>} The requests that are running, each with its end. */
  #running = new Map();

  /**
   * @param {Producers} producers
   * @param {string} project
   * @param {(message: Message) => void} send
   */
  constructor(producers, project, send) {
    this.#producers = producers;
    this.#project = project;
    this.#memory = memories.get(project) ?? new Memory(project);
    this.#send = send;
    memories.set(project, this.#memory);
    if (producers.importers.length + producers.cookers.length === 0) return;
    takeNotesWith(() => notebooks.getStore()?.take);
    track();
  }

  /** @param {Frame} frame A request, or the answer to a call. Its `call` is the number of its conversation. */
  receive(frame) {
    const answered = this.#calling.get(frame.call);
    this.#calling.delete(frame.call);
    if (answered) answered(frame);
    else void this.#answer(frame);
  }

  /** @param {Frame} request */
  async #answer(request) {
    const { call } = request;
    const notebook = new Notebook();
    const job = { request, notebook, project: this.#project, call: this.#call.bind(this, call) };
    const ended = notebooks.run(notebook, produce, this.#producers, job).then(
      (result) => ({ op: 'result', ...result }),
      (error) => ({ op: 'error', error: describeError(error) }),
    );
    this.#running.set(notebook, ended);
    const answer = await ended;
    await this.#absorbOthers(notebook);
    const learned = { call, ...this.#memory.report(request, notebook) };
    this.#running.delete(notebook);
    try {
      this.#send(encode({ ...answer, ...learned }));
    } catch (error) {
      this.#send(encode({ op: 'error', error: describeError(error), ...learned }));
    }
  }

  /** @type {(call: unknown, frame: Frame) => Promise<Frame>} */
  #call(call, frame) {
    return new Promise((answered) => {
      this.#calling.set(call, answered);
      this.#send(encode({ ...frame, call }));
    });
  }

  /**
   * A cook may have used what another has read, as when both wait for one promise. That other cook says only at its
   * end which of those files are its alone. If it takes too long, all of them count as the plugin's.
   * @param {Notebook} finished
   */
  async #absorbOthers(finished) {
    const others = [...this.#running].filter(([notebook]) => notebook !== finished && notebook.findings.size > 0);
    if (others.length === 0) return;
    const allEnded = Promise.all(others.map(([, ended]) => ended));
    await Promise.race([allEnded, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
    for (const [notebook] of others) this.#memory.absorb(notebook);
  }
}
