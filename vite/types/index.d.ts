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
  /** How long one request may take, if it needs more than the default `scriptTimeout`. */
  readonly timeoutMs?: number;
}

/** The engine's Importer fits it. */
export interface Importer extends Producer {
  /** It runs only for what no built-in importer can do. The default is true for the engine's own, and else false. */
  readonly standby?: boolean;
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
  /** An absolute path. That of `packcook.json` wins, and with neither there is no build cache. */
  readonly buildCacheRoot?: string | undefined;
  /** An absolute path, usually `.forgeax/ddc/v2` in the game. The dev server needs it. */
  readonly projectDdcRoot?: string | undefined;
}

/** Each pass over the project is one generation. A source is reported once it is done. */
export type PluginPackProgress = { readonly generation: number } & (
  | { readonly kind: 'stage'; readonly stage: 'inventory' | 'publish' | 'ready' | 'failed' | 'cancelled' }
  | {
      readonly kind: 'source';
      readonly source: {
        readonly phase: 'ready';
        readonly sourcePath: string;
        readonly completed: number;
        readonly total: number;
      };
    }
);

export interface CookOptions {
  /** Leaves a file or a folder below a root out of the scan. It is asked once about each absolute path. */
  readonly ignorePath?: ((path: string) => boolean) | undefined;
  /** Gives the `sourcePath` of the rows of an absolute path. If that is absolute too, the usual one holds. */
  readonly sourceIdentityFor?: ((path: string) => string) | undefined;
  readonly onProgress?: ((event: PluginPackProgress) => void) | undefined;
  readonly importers?: readonly Importer[] | undefined;
  readonly cookers?: readonly NativeCooker[] | undefined;
  readonly ddc?: PluginPackDdcOptions | undefined;
  /** The era of the engine. The default is that of `packcook.json`, or else `current`. */
  readonly target?: 'current' | 'studio-0.3' | undefined;
  /** The target if neither the option `target` nor `packcook.json` names one. */
  readonly defaultTarget?: 'current' | 'studio-0.3' | undefined;
  /** Later formats that the game's SDK reads. The default is that of `packcook.json`, or else none. */
  readonly loaderFeatures?: readonly ('index-tables' | 'zstd' | 'clip-samples')[] | undefined;
  /** `web`, `mobile` or a profile of `packcook.json`. The default is the one that the file names, if any. */
  readonly profile?: string | undefined;
  /**
   * The folder of `packcook.json`, which roots and source paths are relative to.
   * The default is the working directory.
   */
  readonly project?: string | undefined;
  /** The packcook program. The default is `$PACKCOOK`, that of the platform's npm package, or that on the `PATH`. */
  readonly binary?: string | undefined;
}

export interface PluginPackOptions extends CookOptions {
  /** Folders or files. The default is the project's own setting, or else `assets`. */
  readonly roots?: readonly string[] | undefined;
  /** Without one, the dev server has no Catalog until `rebind`. */
  readonly runtimeBinding?: RuntimeAssetBinding | undefined;
  readonly producerReadiness?: ProducerReadiness | undefined;
  /** With false, the dev server looks at the files only in `rebuildCatalogInPlace`. */
  readonly watch?: boolean | undefined;
  /** Without one, a page is reloaded only to recover from a degraded Catalog. */
  readonly refresh?: AssetHostRefreshPolicy | undefined;
  /** The start of every URL in a build's index. By default they are relative to it. */
  readonly base?: string | undefined;
}

/** A published asset of the kind `plugin`. */
export interface PluginDefinition {
  readonly definition: {
    readonly guid: string;
    readonly asset: { readonly kind: 'plugin'; readonly program: string; readonly config?: unknown };
    readonly evidence: {
      readonly kind: 'publication';
      readonly publication: {
        readonly scopeId: string;
        readonly generation: number;
        readonly digest: string;
        readonly outputSetDigest: string;
      };
    };
  };
  readonly sourcePath: string;
  readonly refs: readonly string[];
}

export interface PluginPack extends Plugin {
  /** The present binding, with its status. */
  runtimeBinding(): RuntimeAssetBinding | undefined;
  /** Expires the old URLs, and resolves once the new Catalog has settled. */
  rebind(binding: RuntimeAssetBinding, roots: readonly string[], projectDdcRoot?: string): Promise<RuntimeAssetBinding>;
  /**
   * Resolves once every file that was saved before the call is published. It rejects if the Catalog is degraded.
   * With `watch: false` it waits only for the first Catalog.
   */
  ready(): Promise<void>;
  /** The rows of the dev server or of the last build. There are none before `ready`. */
  catalogSnapshot(): readonly CatalogEntry[];
  readPluginDefinitions(): Promise<readonly PluginDefinition[]>;
  /** Publishes every change with no reload. It resolves to whether an authoritative delta was sent. */
  rebuildCatalogInPlace(files?: readonly string[]): Promise<boolean>;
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
