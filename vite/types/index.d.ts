import type { Plugin } from 'vite';
import type { CatalogDiagnostic, CatalogEntry } from './catalog-client.js';

export * from './catalog-client.js';

/** The engine's own, as from `createStandaloneRuntimeAssetBinding`. */
export interface RuntimeAssetBinding {
  readonly schemaVersion: 'runtime-asset-binding-v1';
  readonly gameId: string;
  readonly scopeId: string;
  readonly generation: number;
  readonly status: 'unbound' | 'transitioning' | 'ready' | 'degraded' | 'unavailable';
  readonly catalogUrl: string;
  readonly importUrlBase: string;
  readonly packageUrlBase: string;
  readonly authority?: 'authoritative' | 'degraded';
  readonly diagnostics?: readonly CatalogDiagnostic[];
}

interface Producer {
  readonly key: string;
  /** A value that changes whenever its output might. Without one, no later process uses its results. */
  cacheIdentity?(): unknown;
}

/** The engine's Importer fits it. */
export interface Importer extends Producer {
  // biome-ignore lint/suspicious/noExplicitAny: the engine's ImportContext, which this package cannot name
  import(context: any): unknown;
}

/** The engine's NativeCooker fits it. */
export interface NativeCooker extends Producer {
  // biome-ignore lint/suspicious/noExplicitAny: each cooker has its own input
  cook(input: any): unknown;
}

export type ProducerReadiness = 'before-consume' | 'on-demand';

/** It is called after each batch of saved files, unless an asset has broken. */
export type AssetHostRefreshPolicy = (server: {
  readonly ws?: { send(payload: { type: 'full-reload' }): void } | undefined;
}) => void;

export interface PluginPackDdcOptions {
  /** An absolute path. Without it there is no build cache. */
  readonly buildCacheRoot?: string | undefined;
  /** An absolute path, usually `.forgeax/ddc/v2` in the game. The dev server needs it. */
  readonly projectDdcRoot?: string | undefined;
}

export interface CookOptions {
  readonly importers?: readonly Importer[] | undefined;
  readonly cookers?: readonly NativeCooker[] | undefined;
  readonly ddc?: PluginPackDdcOptions | undefined;
  /** The era of the engine. The default is that of `packcook.json`, or else `current`. */
  readonly target?: 'current' | 'studio-0.3' | undefined;
  /** `web`, `mobile` or a profile of `packcook.json`. The default is the one that the file names, if any. */
  readonly profile?: string | undefined;
  /**
   * The folder of `packcook.json`, which roots and source paths are relative to.
   * The default is the working directory.
   */
  readonly project?: string | undefined;
  /** The packcook program. The default is `$PACKCOOK`, or else `packcook` on the `PATH`. */
  readonly binary?: string | undefined;
}

export interface PluginPackOptions extends CookOptions {
  /** Folders or files. The default is the project's own setting, or else `assets`. */
  readonly roots?: readonly string[] | undefined;
  /** Without one, the dev server has no Catalog until `rebind`. */
  readonly runtimeBinding?: RuntimeAssetBinding | undefined;
  readonly producerReadiness?: ProducerReadiness | undefined;
  /** Without one, no page is ever reloaded. */
  readonly refresh?: AssetHostRefreshPolicy | undefined;
  /** The start of every URL in a build's index. By default they are relative to it. */
  readonly base?: string | undefined;
}

export interface PluginPack extends Plugin {
  /** The present binding, with its status. */
  runtimeBinding(): RuntimeAssetBinding | undefined;
  /** Expires the old URLs, and resolves once the new Catalog has settled. */
  rebind(binding: RuntimeAssetBinding, roots: readonly string[], projectDdcRoot?: string): Promise<RuntimeAssetBinding>;
  /** Resolves once every file that was saved before the call is published. It rejects if the Catalog is degraded. */
  ready(): Promise<void>;
}

/** What the plugin throws. */
export interface PackError extends Error {
  readonly code: string;
  readonly expected: string;
  readonly hint: string;
  readonly diagnostics: readonly CatalogDiagnostic[];
}

export interface CatalogBuildResult {
  readonly entries: readonly CatalogEntry[];
  readonly authority: 'authoritative' | 'degraded';
  readonly diagnostics: readonly CatalogDiagnostic[];
}

export function pluginPack(options?: PluginPackOptions): PluginPack;

/** The refresh policy that reloads the page. */
export function reloadAssetHost(): AssetHostRefreshPolicy;

/** The rows that a build would publish. It writes no output. */
export function buildCatalogResult(
  roots?: readonly string[],
  base?: string,
  options?: CookOptions,
): Promise<CatalogBuildResult>;

/** What a `.pack.ts` can output. */
export const SCRIPTABLE_PACK_CAPABILITY_MANIFEST: {
  readonly assetKinds: readonly string[];
  readonly durablePayload: true;
  readonly refs: true;
  readonly artifacts: true;
  readonly hostCapabilities: readonly string[];
};
