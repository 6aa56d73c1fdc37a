package main

import (
	"cmp"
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

// A column is rows with their samples.
type column struct {
	title   string
	rows    []row
	samples [][]sample
}

func (w workspace) sampleRows(rows []row) ([][]sample, error) {
	samples := make([][]sample, len(rows))
	defer os.RemoveAll(w.path("scratch"))
	for range *runs {
		if err := os.RemoveAll(w.path("scratch")); err != nil {
			return nil, err
		}
		for i, r := range rows {
			settle()
			taken, err := r.run()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.name, err)
			}
			samples[i] = append(samples[i], taken)
		}
	}
	return samples, nil
}

// printColumns prints a Markdown table of columns whose rows have the same names.
func printColumns(title string, columns []column) {
	lines := append([]string{"| " + title, "|---"}, make([]string, len(columns[0].rows))...)
	for _, c := range columns {
		lines[0], lines[1] = lines[0]+" | "+c.title, lines[1]+"|---"
		for i, r := range c.rows {
			lines[2+i] = cmp.Or(lines[2+i], "| "+r.name) + " | " + milliseconds(median(c.samples[i], wall))
			if peak := c.samples[i][0].peakBytes; peak > 0 {
				lines[2+i] += fmt.Sprintf(", %d MiB", peak>>20)
			}
		}
	}
	fmt.Printf("\n%s |\n", strings.Join(lines, " |\n"))
}

func (w workspace) timeRows(title string, rows []row) error {
	samples, err := w.sampleRows(rows)
	if err == nil {
		printColumns(title, []column{{"Time, peak", rows, samples}})
	}
	return err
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
