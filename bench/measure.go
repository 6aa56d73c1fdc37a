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

// measure runs a command, which must succeed.
func measure(command *exec.Cmd) (sample, error) {
	start := time.Now()
	output, err := command.CombinedOutput()
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	state := command.ProcessState
	return sample{
		wall:      time.Since(start),
		cpu:       state.UserTime() + state.SystemTime(),
		peakBytes: peakBytes(state),
		output:    string(output),
	}, nil
}
