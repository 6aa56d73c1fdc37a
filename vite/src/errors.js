/** @import { CatalogDiagnostic, PackError } from '../types/index.js' */

/** @typedef {CatalogDiagnostic & { file?: string, line?: number, column?: number }} Diagnostic */

/** @param {Diagnostic} diagnostic */
export function describe({ file, line, column, message, code, hint }) {
  const place = [file, line, column].filter(Boolean).join(':');
  return `${place && `${place}: `}${message} [${code}]${hint ? `\n    hint: ${hint}` : ''}`;
}

/**
 * An error with the code of the first diagnostic that blocks, and the words of them all.
 * @type {(diagnostics: readonly Diagnostic[]) => PackError}
 */
export function failure(diagnostics) {
  const blocking = diagnostics.filter(({ severity }) => severity === 'blocking');
  const { code = '', expected = '', hint = '' } = blocking[0] ?? {};
  return Object.assign(new Error(blocking.map(describe).join('\n')), { code, expected, hint, diagnostics });
}

/** @type {(expected: string, actual: string, hint: string) => PackError} */
export const misconfigured = (expected, actual, hint) =>
  failure([
    {
      code: 'config-failed',
      severity: 'blocking',
      message: `expected ${expected}, found ${actual}`,
      expected,
      actual,
      hint,
    },
  ]);
