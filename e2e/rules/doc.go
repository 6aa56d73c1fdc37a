// Package rules tests rules_pack with real Bazel, mostly from a module of a user's.
package rules
