import { defineConfig } from 'vite';
import { type CatalogEntry, pluginPack, reloadAssetHost } from 'vite-plugin-packcook';
import { createCatalogClient } from 'vite-plugin-packcook/catalog-client';

export default defineConfig({
  plugins: [
    pluginPack({ roots: ['assets'], refresh: reloadAssetHost(), cookers: [{ key: 'k', cook: (n: number) => n }] }),
  ],
});

createCatalogClient(async (): Promise<(CatalogEntry & { name: string })[]> => [], undefined).subscribe(
  (delta) => delta.added[0]?.name,
);

// @ts-expect-error
pluginPack({ producerReadiness: 'lazy' });
