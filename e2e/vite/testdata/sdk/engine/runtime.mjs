export * from '@forgeax/engine-runtime';
