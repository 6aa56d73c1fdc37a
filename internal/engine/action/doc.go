// Package action is the work that concerns one declaration: declaring it, exploring its closure, and cooking it.
//
// A cook sees the project only through a Reader, which fetches each thing once and records the digest of those very
// bytes. The manifest of a cook therefore describes what was cooked, whatever is edited meanwhile. This package
// decides nothing about order or caching: other declarations reach it through a Library, and the results of
// sub-actions through a PieceStore.
package action
