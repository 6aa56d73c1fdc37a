export const ONLY_IN_THE_ENGINE = 'passed on';

export function pluginPack() {
  throw new Error("the engine's own plugin ran");
}
