// Package e2e tests the product through real tools: Bazel, and an independent checker of cooked output.
package e2e
