// Package ddc is the derived-data cache: immutable entries under semantic
// keys. It is disposable, never the only copy of anything, and knows no asset
// kind. It takes absolute roots from its host and never guesses one.
//
// A store keeps everything in a versioned subfolder of its root:
//
//	objects/<id>   a segment: one large entry, or many small ones, end to end
//	staging/<id>   a segment that is not published yet
//	index          fixed-size records that say where each key's entry lies
//	notes/<key>    small mutable records of a host
//	lock           the operating system's lock on the index
//
// A segment is complete before it is renamed into objects, and is there before
// the index names it. Nothing is synced: every byte is verified when it is read.
package ddc
