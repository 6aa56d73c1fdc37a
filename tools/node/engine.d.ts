// Types for the little of the engine that the sample game imports. A real game has the engine's own.
export type Result<T> = { ok: true; value: T } | { ok: false; error: unknown };
export function ok<T>(value: T): Result<T>;
export function definePack<T extends { schemaVersion: '2.0.0'; packageId: Uint8Array }>(definition: T): T;
export function definePackageId(text: string): Uint8Array;
export const AssetGuid: { derive(packageId: Uint8Array, sourceKey: string): Uint8Array };
