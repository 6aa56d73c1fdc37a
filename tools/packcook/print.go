package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/pack"
)

// A printer writes a command's outcome, for people or as JSON.
type printer struct {
	stdout, stderr *os.File
	json           bool
	command        string
}

// An outcome opens every JSON result.
type outcome struct {
	OK          bool             `json:"ok"`
	Diagnostics pack.Diagnostics `json:"diagnostics"`
}

func outcomeOf(diagnostics pack.Diagnostics) outcome {
	return outcome{!diagnostics.Blocked(), diagnostics}
}

// finish prints result, which embeds o, or else the diagnostics and a summary. It returns the exit status.
func (p *printer) finish(o outcome, result any, summary string) int {
	if p.json {
		text, _ := json.Marshal(result, jsontext.AllowInvalidUTF8(true)) // plain data always marshals
		fmt.Fprintf(p.stdout, "%s\n", text)
	} else {
		fmt.Fprint(p.stderr, o.Diagnostics.Text())
		if summary != "" {
			fmt.Fprintln(p.stdout, summary)
		}
	}
	if !o.OK {
		return exitFailed
	}
	return exitOK
}

// fail prints an error that stopped a command.
func (p *printer) fail(err error) int {
	fault, ok := errors.AsType[*pack.Diagnostic](err)
	if !ok {
		fault = pack.Fault(pack.CodeConfigInvalid, "the options", "usable values", err.Error(), "see "+p.command+" --help")
	}
	status := p.reject(pack.Diagnostics{fault})
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	return status
}

func (p *printer) reject(diagnostics pack.Diagnostics) int {
	return p.finish(outcomeOf(diagnostics), outcomeOf(diagnostics), "")
}

func (p *printer) usage(command string, err error) int {
	fault := pack.Fault(pack.CodeUsage, command, "valid arguments", err.Error(), "see "+command+" --help")
	fault.Message = err.Error()
	p.reject(pack.Diagnostics{fault})
	return exitUsage
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
