// A cooker for one of the game's own kinds, in the engine's NativeCooker interface.
import { createHash } from 'node:crypto';
import { compose } from './compose.mjs';

/** @typedef {{ name: string, program: { module: string } }} Pass */

export const cookers = [
  {
    key: 'screen-effect',
    /** @param {{ guid: string, refs: string[], source: { passes: Pass[] } }} input */
    cook({ guid, refs, source }) {
      const programs = source.passes.map(({ name, program }) => ({
        name,
        ...compose('assets/shaders', program.module),
      }));
      const artifacts = programs.map(({ name, text }) => [
        `${name}.wgsl`,
        { mediaType: 'text/wgsl', bytes: Buffer.from(text) },
      ]);
      return {
        guid,
        refs,
        payload: { passes: programs.map(({ name }) => name) },
        artifacts: Object.fromEntries(artifacts),
        inputFingerprint: createHash('sha256').update(JSON.stringify(programs)).digest('hex'),
        // These files then belong to this cook alone, so editing one cooks only the effects that use it.
        sourceDependencies: programs.flatMap(({ files }) => files),
      };
    },
  },
];
