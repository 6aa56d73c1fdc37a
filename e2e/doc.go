// Package e2e tests the command through real tools: nginx, Chromium, and an independent checker of cooked output.
package e2e
