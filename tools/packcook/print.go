package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

// A printer writes a command's outcome, for people or as JSON. Each of its methods returns the exit status.
type printer struct {
	stdout, stderr *os.File
	json           bool
	// command is the one that is running, as in "packcook build".
	command string
}

// An outcome opens every JSON result.
type outcome struct {
	OK          bool             `json:"ok"`
	Diagnostics pack.Diagnostics `json:"diagnostics"`
}

func outcomeOf(diagnostics pack.Diagnostics) outcome {
	return outcome{OK: !diagnostics.Blocked(), Diagnostics: diagnostics}
}

// countErrors words how many of the diagnostics are blocking.
func (o outcome) countErrors() string {
	count := 0
	for _, d := range o.Diagnostics {
		if d.Severity == pack.Blocking {
			count++
		}
	}
	return plural(count, "error")
}

// print writes text to the standard output. A result that cannot be written is a failure, since whoever reads the
// output would take a part for the whole.
func (p *printer) print(text string) int {
	if _, err := p.stdout.WriteString(text); err != nil {
		fmt.Fprint(p.stderr, pack.Diagnostics{unwritten("the result", err)}.Text())
		return exitFailed
	}
	return exitOK
}

// finish prints result, which embeds o, or else the diagnostics and a summary.
func (p *printer) finish(o outcome, result any, summary string) int {
	if p.json {
		// Plain data always marshals.
		text, _ := json.Marshal(result, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
		summary = string(text)
	} else {
		fmt.Fprint(p.stderr, o.Diagnostics.Text())
	}
	status := exitOK
	if summary != "" {
		status = p.print(summary + "\n")
	}
	if !o.OK {
		return exitFailed
	}
	return status
}

// reject prints diagnostics that left a command with no result.
func (p *printer) reject(diagnostics pack.Diagnostics) int {
	o := outcomeOf(diagnostics)
	return p.finish(o, o, "")
}

// fail prints an error that stopped a command. One that is no diagnostic is taken to be about the options.
func (p *printer) fail(err error) int {
	if usage, ok := errors.AsType[usageError](err); ok {
		return p.usage(p.command, usage)
	}
	fault, ok := errors.AsType[*pack.Diagnostic](err)
	if !ok {
		hint := "see " + p.command + " --help"
		fault = pack.Fault(diag.ConfigInvalid, "the options", "usable values", err.Error(), hint).Saying("%v", err)
	}
	status := p.reject(pack.Diagnostics{fault})
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	return status
}

// A usageError is a sentence about a command line that makes no sense.
type usageError string

func (e usageError) Error() string { return string(e) }

// usage prints an error of the command line.
func (p *printer) usage(command string, err error) int {
	fault := pack.Fault(diag.Usage, command, "valid arguments", err.Error(), "see "+command+" --help")
	p.reject(pack.Diagnostics{fault.Saying("%v", err)})
	return exitUsage
}

func unwritten(what string, err error) *pack.Diagnostic {
	hint := "correct the path or the permissions, or free some space"
	return pack.Fault(diag.OutputFailed, what, "a writable file with free space", err.Error(), hint).
		Saying("%s could not be written: %v", what, err)
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
