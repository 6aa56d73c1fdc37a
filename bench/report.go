package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

func median(samples []sample, of func(sample) time.Duration) time.Duration {
	var values []time.Duration
	for _, s := range samples {
		values = append(values, of(s))
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func wall(s sample) time.Duration { return s.wall }
func cpu(s sample) time.Duration  { return s.cpu }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
func mebibytes(bytes int64) string        { return fmt.Sprintf("%d MiB", bytes>>20) }

// printHeader starts a Markdown table.
func printHeader(titles ...string) {
	fmt.Println()
	printCells(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func printCells(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

// print gives a line for each contender.
func (f field) print(name string) {
	printHeader("`"+name+"`", "Cold", "No change", "One edit", "Cold CPU", "Peak")
	for _, c := range f.all() {
		cells := []string{c.name}
		var peak int64
		for scenario, samples := range c.samples {
			cells = append(cells, f.cell(c, scenario))
			for _, s := range samples {
				peak = max(peak, s.peakBytes)
			}
		}
		coldCPU := median(c.samples[cold], cpu)
		printCells(append(cells, milliseconds(coldCPU), mebibytes(peak))...)
	}
}

// cell gives a time, and for packcook its ratios to the others.
func (f field) cell(c *contender, scenario int) string {
	if len(c.samples[scenario]) == 0 {
		return ""
	}
	taken := median(c.samples[scenario], wall)
	if c == f.yardstick || c == f.peer {
		return milliseconds(taken)
	}
	var ratios []string
	if samples := f.yardstick.samples[scenario]; len(samples) > 0 {
		ratios = append(ratios, fmt.Sprintf("%.2f× yardstick", taken.Seconds()/median(samples, wall).Seconds()))
	}
	if f.peer != nil {
		theirs := median(f.peer.samples[scenario], wall)
		ratios = append(ratios, fmt.Sprintf("%.1f× faster than peer", theirs.Seconds()/taken.Seconds()))
	}
	if len(ratios) == 0 {
		return milliseconds(taken)
	}
	return milliseconds(taken) + " (" + strings.Join(ratios, ", ") + ")"
}
