//go:build unix

package watch

import (
	"runtime"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

// A notifier is inotify on Linux, and kqueue on macOS.
type notifier struct{ *fsnotify.Watcher }

// openSystem returns nil if the machine has no watcher to spare.
func openSystem(hint func()) (system, terms) {
	native, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, terms{}
	}
	// An error means that some events were lost, so it is a hint too.
	go func() {
		for open := true; open; hint() {
			select {
			case _, open = <-native.Events:
			case _, open = <-native.Errors:
			}
		}
	}()
	if runtime.GOOS == "linux" {
		return notifier{Watcher: native}, terms{}
	}
	return notifier{Watcher: native}, terms{descriptors: spareDescriptors()}
}

// spareDescriptors leaves most of the process's descriptors to cooks and requests, and most of the machine's to others.
func spareDescriptors() int {
	const most = 4096
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // If the limit is unknown, next to nothing is watched.
	return int(max(1, min(limit.Cur/4, most)))
}

// If the system refuses a folder, the probe remains.
func (n notifier) add(f folder) { _ = n.Add(f.name) }

// The folder may be gone.
func (n notifier) remove(name string) { _ = n.Remove(name) }

func (n notifier) close() { _ = n.Close() }
