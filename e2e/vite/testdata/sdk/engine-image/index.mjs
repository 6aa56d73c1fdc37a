export const imageImporter = {
  key: 'image',
  import() {
    throw new Error("the engine's own image importer ran");
  },
};

/** packcook has no importer of this name, so this one must run. */
export const plateImporter = {
  key: 'plate',
  import: ({ subAssets: [{ guid }] }) => ({
    ok: true,
    value: { assets: [{ guid, kind: 'prop', payload: { by: 'the engine' }, refs: [], artifacts: {} }] },
  }),
};
