//go:build unix

package main

import (
	"os"
	"runtime"
	"syscall"
	"time"
)

func peakBytes(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak
}

// settle writes out what earlier runs left dirty, so that the next does not pay for it.
func settle() {
	syscall.Sync()
	time.Sleep(50 * time.Millisecond)
}
