// Package e2e tests the built command from outside, as a user runs it.
//
// Where a test needs another party, that is a real one: nginx, Chromium, Node, or a checker of cooked output that
// shares no code with packcook. The tests that install such a program are skipped with -short.
package e2e
