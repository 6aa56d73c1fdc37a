// Package vite tests the npm package, installed from its tarball, with real Vite and Chromium.
package vite
