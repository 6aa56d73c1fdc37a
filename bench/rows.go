package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// A trial does one timed thing once.
type trial func() (sample, error)

// A row is one thing to time. Rows run in order, in a scratch folder that is new for each round.
type row struct {
	name string
	run  trial
}

// A column is rows with their samples.
type column struct {
	title   string
	rows    []row
	samples [][]sample
}

// sampleRows returns the samples of each row.
func (w workspace) sampleRows(rows []row) ([][]sample, error) {
	samples := make([][]sample, len(rows))
	defer os.RemoveAll(w.scratch())
	for range *runs {
		if err := os.RemoveAll(w.scratch()); err != nil {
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
	header := []string{title}
	for _, c := range columns {
		header = append(header, c.title)
	}
	printHeader(header...)
	for i, r := range columns[0].rows {
		cells := []string{r.name}
		for _, c := range columns {
			cells = append(cells, timeAndPeak(c.samples[i]))
		}
		printCells(cells...)
	}
}

func timeAndPeak(samples []sample) string {
	text := milliseconds(median(samples, wall))
	if peak := samples[0].peakBytes; peak > 0 {
		text += ", " + mebibytes(peak)
	}
	return text
}

// timeRows samples rows, and prints them as a table of one column.
func (w workspace) timeRows(title string, rows []row) error {
	samples, err := w.sampleRows(rows)
	if err != nil {
		return err
	}
	printColumns(title, []column{{title: "Time, peak", rows: rows, samples: samples}})
	return nil
}

// expecting runs packcook, and fails unless it prints a text.
func (w workspace) expecting(text string, args ...string) trial {
	return func() (sample, error) {
		taken, err := measure(w.command("packcook", args...))
		if err == nil && !strings.Contains(taken.output, text) {
			err = fmt.Errorf("packcook did not print %q, but this: %s", text, taken.output)
		}
		return taken, err
	}
}

// timed is a trial of work in this process.
func timed(work func() error) trial {
	return func() (sample, error) {
		start := time.Now()
		err := work()
		return sample{wall: time.Since(start)}, err
	}
}
