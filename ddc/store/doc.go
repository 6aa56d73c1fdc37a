// Package store keeps entries under keys, in a folder that any number of goroutines and processes may share. The build
// cache is one store, and each scope of a project's DDC has another. A store knows nothing of heads or leases.
//
// Anything in the folder may be deleted or damaged at any time. Every byte is verified when it is read, so a reader
// gets what was written or an error, and writing the entry again heals it.
//
// An entry is a manifest and some files. A file of a few kilobytes or more is a blob: it is found by its SHA-256, and
// is stored once however many entries have it. Entries and blobs that are written together share one segment, because
// creating and syncing files is most of what small entries cost.
//
//	objects/<id>        a segment: blobs and entries, end to end; it never changes
//	index               fixed-size records that say where each entry and each of its blobs lies
//	staging/<user>-<id> a segment that is not published yet
//	users/<user>        locked by a process for as long as it uses the store
//	notes/<key>         a host's mutable records
//	lock                held for each change to the index
//
// A segment is complete before it is renamed into objects, and is there before the index names it. It is deleted only
// after the index has stopped naming it. Locks are the operating system's, so a dead process holds none.
package store
