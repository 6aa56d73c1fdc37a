// Package ddc is the derived-data cache. It is disposable, never the only copy of anything, and knows no asset kind.
// It takes absolute roots from its host, and never guesses one.
//
// The build cache is a plain store of entries, which package [store] implements. A project's DDC has a [Scope] for
// each consumer: a store of its own, and for each asset a [Head] that says which entry is current. A [Session]
// changes many heads as one generation. Each of its candidates holds a lease on one head, which a later attempt takes
// away, so of two writers only the later can commit.
//
// Everything lies in a versioned subfolder of each root. A scope is the folder scopes/<SHA-256 of its id> in that of
// the project. Beside the files of its store, it has these:
//
//	scope.json  the id itself
//	heads       a journal of the heads, their leases and the next generation
//	heads.lock  held for each change to the heads; whoever needs the store's lock too takes this one first
//
// Two rules keep the heads and the store in step. An entry is leased before it is published, so a collector never
// takes it for garbage. And it is synced before the head that accepts it is written, so a loss of power leaves no head
// without its entry.
package ddc
