package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// A row is one thing to time. Rows run in order, in a scratch folder that is new for each round.
type row struct {
	name string
	run  func() (sample, error)
}

func (w workspace) timeRows(title string, rows []row) error {
	samples := make([][]sample, len(rows))
	defer os.RemoveAll(w.path("scratch"))
	for range *runs {
		if err := os.RemoveAll(w.path("scratch")); err != nil {
			return err
		}
		for i, r := range rows {
			settle()
			taken, err := r.run()
			if err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
			samples[i] = append(samples[i], taken)
		}
	}
	fmt.Printf("\n| %s | Time | Peak |\n|---|---|---|\n", title)
	for i, r := range rows {
		peak := ""
		if samples[i][0].peakBytes > 0 {
			peak = fmt.Sprint(samples[i][0].peakBytes>>20, " MiB")
		}
		fmt.Printf("| %s | %s | %s |\n", r.name, milliseconds(median(samples[i], wall)), peak)
	}
	return nil
}

// expecting runs packcook, and fails unless it prints a text.
func (w workspace) expecting(text string, args ...string) func() (sample, error) {
	return func() (sample, error) {
		taken, err := measure(exec.Command(w.path("bin", "packcook"), args...))
		if err == nil && !strings.Contains(taken.output, text) {
			err = fmt.Errorf("no %q in: %s", text, taken.output)
		}
		return taken, err
	}
}
