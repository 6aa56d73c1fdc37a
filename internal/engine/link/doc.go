// Package link is the finalize step, which turns the manifests of all cooks into one generation of the catalog.
//
// It checks what no single cook can see: GUIDs that are declared twice, refs that dangle, lead to the wrong kind or
// form a cycle, and values that a material's root does not take. It then folds equal textures and samplers, adds the
// engine's builtin meshes, and makes the rows. It reads only manifests, never a shipped file, so Bazel can run it
// without downloading any. The same declarations in the same order always give the same generation.
//
// A dev server passes each generation that it accepts to Snapshot.Next, which adds the history of each declaration.
package link
