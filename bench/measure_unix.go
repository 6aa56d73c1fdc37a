//go:build unix

package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"
)

func peakBytes(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024 // The others count in kibibytes.
	}
	return peak
}

// settle writes out what earlier runs left dirty, so that the next does not pay for it.
func settle() {
	// Linux starts a child's peak at its parent's.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // Other systems have no such file.
	syscall.Sync()
	time.Sleep(50 * time.Millisecond)
}
