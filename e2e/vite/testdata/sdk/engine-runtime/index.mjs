export const createDevImportTransport = (binding) => ({ binding });
