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

// report prints a Markdown table. rival may be nil.
func report(name string, all []*contender, yardstick, rival *contender) {
	fmt.Printf("\n| `%s` | Cold | No change | One edit | Cold CPU | Peak |\n|---|---|---|---|---|---|\n", name)
	for _, c := range all {
		cells, peak := []string{c.name}, int64(0)
		for scenario, samples := range c.samples {
			cells = append(cells, c.cell(scenario, yardstick, rival))
			for _, s := range samples {
				peak = max(peak, s.peakBytes)
			}
		}
		fmt.Printf("| %s | %s | %d MiB |\n", strings.Join(cells, " | "), milliseconds(median(c.samples[cold], cpu)), peak>>20)
	}
}

func (c *contender) cell(scenario int, yardstick, rival *contender) string {
	if len(c.samples[scenario]) == 0 {
		return ""
	}
	taken := median(c.samples[scenario], wall)
	if c == yardstick || c == rival {
		return milliseconds(taken)
	}
	var ratios []string
	if len(yardstick.samples[scenario]) > 0 {
		ratios = append(ratios, fmt.Sprintf("%.2f× yardstick", taken.Seconds()/median(yardstick.samples[scenario], wall).Seconds()))
	}
	if rival != nil {
		ratios = append(ratios, fmt.Sprintf("%.1f× faster than peer", median(rival.samples[scenario], wall).Seconds()/taken.Seconds()))
	}
	if len(ratios) == 0 {
		return milliseconds(taken)
	}
	return milliseconds(taken) + " (" + strings.Join(ratios, ", ") + ")"
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
