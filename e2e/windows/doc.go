// Package windows tests the command where Windows differs: open files, drives, scripts and the watcher.
//
// The tests are Windows programs. On Linux, one test builds them and runs them under Wine, unless it is short.
// The golden digests of the Windows build are with those of the other platforms, in e2e/adoption.
package windows
