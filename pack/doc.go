// Package pack holds the values that packcook and its hosts exchange.
//
// A Document is a parsed declaration: a .pack.json, a .meta.json or a .pack.ts. It declares assets, each under a GUID.
// A producer turns it into one Asset for each, which is a JSON payload, the refs that must load first, and any binary
// artifacts. Whatever is wrong on the way is a Diagnostic, with a stable code and a place in a file, and a Checker
// collects those while it tests the shape of JSON.
//
// The package does no I/O, and knows no asset kind.
package pack
