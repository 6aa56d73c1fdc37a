// Package cook turns a project's declarations into pack-index.json and Pack v2
// files, in three steps:
//
//   - inventory reads each declaration and finds the files that it names;
//   - cook runs one Producer on one declaration, through a recording reader;
//   - finalize checks the manifests as a whole and makes the catalog.
//
// Build drives them with a cache and an output directory, and is all that most
// hosts need. Other drivers, such as the Bazel worker, use a Pipeline.
package cook
