/** What every Catalog row has. The engine's own CatalogEntry fits it. */
export interface CatalogEntry {
  readonly guid: string;
  readonly packageUrl: string;
  readonly kind: string;
  readonly sourcePath: string;
  readonly sourceKey?: string;
  readonly lifecycle?: string;
  readonly revision?: { readonly digest: string; readonly observedAt: number; readonly rootId: string };
}

export interface CatalogDiagnostic {
  readonly code: string;
  readonly severity: 'info' | 'warning' | 'blocking';
  readonly message?: string;
  readonly expected?: string;
  readonly actual?: string;
  readonly hint?: string;
}

/** Apply the removals, then replace whole rows, by lowercase GUID. */
export interface CatalogDelta<Entry = CatalogEntry> {
  readonly added: readonly Entry[];
  readonly changed: readonly Entry[];
  readonly removed: readonly string[];
  readonly scopeId?: string;
  readonly generation?: number;
  readonly authority?: 'authoritative' | 'degraded';
  readonly diagnostics?: readonly CatalogDiagnostic[];
}

/** Vite's `import.meta.hot`. */
export interface CatalogHotChannel {
  on(event: string, listener: (data: unknown) => void): void;
  off(event: string, listener: (data: unknown) => void): void;
}

export interface CatalogClient<Entry = CatalogEntry> {
  /** Rejects with the code `route-failed` if a row is invalid. */
  enumerate(): Promise<readonly Entry[]>;
  /** Subscribe first, then enumerate: there is no replay. Returns how to stop. */
  subscribe(listener: (delta: CatalogDelta<Entry>) => void): () => void;
  /** Whether the last snapshot or delta was invalid. */
  desynchronized(): boolean;
}

export const CATALOG_DELTA_EVENT: 'forgeax:catalog-delta';

/** In a static build `hot` is undefined, and subscribing does nothing. */
export function createCatalogClient<Entry = CatalogEntry>(
  enumerate: () => Promise<readonly Entry[]>,
  hot: CatalogHotChannel | undefined,
): CatalogClient<Entry>;
