// Package ddc is the derived-data cache. It is disposable, never the only copy
// of anything, and knows no asset kind. It takes absolute roots from its host
// and never guesses one.
//
// A Store holds immutable entries under semantic keys; the build cache is one.
// A Scope is a Store of one game that also knows, for each asset, which entry is
// current. A Session publishes many assets of a Scope as one generation.
//
// Everything lies in a versioned subfolder of each root. A store has:
//
//	objects/<id>        a segment: one large entry, or many, end to end
//	index               fixed-size records that say where each key's entry lies
//	staging/<user>-<id> a segment that is not published yet
//	users/<user>        locked by a process for as long as it uses the store
//	notes/<key>         small mutable records of a host
//	lock                held for each change to the index or the heads
//
// A project root has one store for each scope, in scopes/<SHA-256 of its id>, with:
//
//	scope.json          the id itself
//	heads               a journal of the heads, their leases and the next generation
//
// Locks are the operating system's, so a dead process holds none. A segment is
// complete before it is renamed into objects, and is there before the index names
// it. Every byte is verified when it is read, so only a scope's commit needs a sync.
package ddc
