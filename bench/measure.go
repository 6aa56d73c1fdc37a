package main

import (
	"fmt"
	"os/exec"
	"time"
)

// A sample is one run of a command.
type sample struct {
	wall, cpu time.Duration
	peakBytes int64
	output    string
}

func measure(command *exec.Cmd) (sample, error) {
	start := time.Now()
	output, err := command.CombinedOutput()
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	state := command.ProcessState
	return sample{time.Since(start), state.UserTime() + state.SystemTime(), peakBytes(state), string(output)}, nil
}
