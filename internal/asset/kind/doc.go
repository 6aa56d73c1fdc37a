// Package kind knows the engine's asset kinds, and the three things that packcook does with an asset:
//
//   - Produce turns an asset as a script or a plugin wrote it into what is shipped. GUIDs become refs, and typed arrays
//     become artifacts.
//   - Lower checks a shipped asset against the loaders of one target, and respells what they would misread.
//     Every asset passes through it, whoever made it.
//   - Raise undoes Produce, so that a script can read another declaration's asset.
//
// An asset that passes Lower must load, so each check stands for something that a loader refuses, drops or misreads.
// A game's own kinds, and unknown fields of the engine's, pass through untouched. Nothing here sees more than one
// declaration: Lower notes on the asset what it expects of its refs, and the link step checks that.
//
// The tables in kind.go list the functions of each kind, which lie in a file named after it.
package kind
