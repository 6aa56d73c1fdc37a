// Notes the imports of ES modules on a Node before 22.15, which runs such hooks in a thread of their own.
import type { ResolveHook } from 'node:module';
import type { MessagePort } from 'node:worker_threads';
import { takeNotesWith } from '../../../../vite/protocol/notes.js';
import { noteImportOf } from './resolution';

export function initialize(port: MessagePort): void {
  takeNotesWith(() => (note) => port.postMessage(note));
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  const { parentURL } = context;
  try {
    const resolved = await next(specifier, context);
    noteImportOf(specifier, parentURL, resolved.url);
    return resolved;
  } catch (error) {
    noteImportOf(specifier, parentURL, undefined, error);
    throw error;
  }
};
