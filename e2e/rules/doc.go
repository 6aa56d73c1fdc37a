// Package rules tests rules_pack with real Bazel, mostly from the module of an imagined user.
//
// Each Bazel server takes a while to start, so most tests are methods of a workspace, and TestGame runs them on one.
// The usual proof is that Bazel's output has the same bytes as that of `packcook build`. None runs with -short.
package rules
