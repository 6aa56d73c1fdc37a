// Turns packcook's diagnostics into the errors that the plugin throws.
/** @import { CatalogDiagnostic, PackError } from '../types/index.js' */

/** @typedef {CatalogDiagnostic & { file?: string, line?: number, column?: number }} Diagnostic */

/**
 * Words a diagnostic as the command does.
 * @param {Diagnostic} diagnostic
 */
export function describe({ file, line, column, message, code, hint }) {
  const place = [file, line, column].filter(Boolean).join(':');
  const prefix = place ? `${place}: ` : '';
  const advice = hint ? `\n    hint: ${hint}` : '';
  return `${prefix}${message} [${code}]${advice}`;
}

/**
 * Returns an error with the code of the first diagnostic that blocks, and the words of all those that do.
 * @type {(diagnostics: readonly Diagnostic[]) => PackError}
 */
export function failure(diagnostics) {
  const blocking = diagnostics.filter(({ severity }) => severity === 'blocking');
  const { code = '', expected = '', hint = '' } = blocking[0] ?? {};
  const error = new Error(blocking.map(describe).join('\n'));
  return Object.assign(error, { code, expected, hint, diagnostics });
}

/**
 * Returns the error for a fault in how the plugin is set up or used.
 * @type {(message: string, fields: { expected: string, actual: string, hint: string }) => PackError}
 */
export const misconfigured = (message, fields) =>
  failure([{ code: 'config-failed', severity: 'blocking', message, ...fields }]);
