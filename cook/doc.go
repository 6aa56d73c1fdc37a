// Package cook turns a project's declarations into pack-index.json and Pack v2 files.
//
// Build does that once, into an output folder, and is all that most hosts need. Live does it again and again, into the
// project's DDC, as a dev server does. Both take their producers from the host: package standard has the built-in
// ones, and package producer describes how to write more.
package cook
