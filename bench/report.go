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

// factor gives two digits, or more for a large one.
func factor(ratio float64) string {
	if ratio >= 10 {
		return fmt.Sprintf("%.0f×", ratio)
	}
	return fmt.Sprintf("%.2g×", ratio)
}

// printHeader starts a Markdown table.
func printHeader(titles ...string) {
	fmt.Println()
	printCells(titles...)
	fmt.Println(strings.Repeat("|---", len(titles)) + "|")
}

func printCells(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

// printContenders gives a line for each. The first says whether the table has sizes.
func printContenders(name string, contenders []*contender) {
	header := []string{"`" + name + "`", "Cold", "No change", "One edit", "Cold CPU", "Peak"}
	weighed := contenders[0].weighed
	if weighed {
		header = append(header, "On the wire")
	}
	printHeader(header...)
	for _, c := range contenders {
		if len(c.samples[cold]) == 0 {
			printCells(c.name, "fails")
			continue
		}
		cells := []string{c.name}
		var peak int64
		for scenario, samples := range c.samples {
			cells = append(cells, c.cell(scenario))
			for _, s := range samples {
				peak = max(peak, s.peakBytes)
			}
		}
		cells = append(cells, milliseconds(median(c.samples[cold], cpu)), mebibytes(peak))
		if weighed {
			cells = append(cells, fmt.Sprintf("%.2f MB", float64(c.wireBytes)/1e6))
		}
		printCells(cells...)
	}
}

// cell gives a time, and its ratios to those of the rivals.
func (c *contender) cell(scenario int) string {
	if len(c.samples[scenario]) == 0 {
		return ""
	}
	taken := median(c.samples[scenario], wall)
	var ratios []string
	for _, rival := range c.rivals {
		if len(rival.samples[scenario]) == 0 {
			continue
		}
		ratio := taken.Seconds() / median(rival.samples[scenario], wall).Seconds()
		if rival.name == "yardstick" {
			ratios = append(ratios, fmt.Sprintf("%.2f× yardstick", ratio))
		} else {
			ratios = append(ratios, factor(1/ratio)+" as fast as "+rival.name)
		}
	}
	if len(ratios) == 0 {
		return milliseconds(taken)
	}
	return milliseconds(taken) + " (" + strings.Join(ratios, ", ") + ")"
}
