package model

import (
	"fmt"

	"github.com/packcook/packcook/pack"
)

// A Format is what the lowering needs to know about a file format.
type Format struct {
	// Name starts the keys that are made up for material slots.
	Name string
	// These are the codes of errors. TooLarge is for packcook's own limits, and PastLimit for the engine's.
	Invalid, OutOfRange, TooLarge, PastLimit pack.Code
	// Dropped and Repaired are the codes of warnings.
	Dropped, Repaired pack.Code
	// ByKey says that the engine's own sidecars for the format identify an object by its key alone, and list no scene.
	ByKey bool
	// Hint tells what to do about a faulty file.
	Hint string
}

// A Source is the file that a model came from.
type Source struct {
	// File is the name by which its sidecar refers to it.
	File   string
	Format Format
}

// Fault returns an error about a place in the file.
func (s *Source) Fault(code pack.Code, where, expected, actual string) *pack.Diagnostic {
	return pack.Fault(code, s.File+": "+where, expected, actual, s.Format.Hint)
}

// A Loss is a setting that accepts what one of the engine's limits does to a model.
type Loss struct {
	Setting  string
	Accepted bool
}

// Exceed returns the error for something that would look wrong within a limit of the engine, or nil if the sidecar
// accepts that. outcome says what would become of it.
func (s *Source) Exceed(loss Loss, where, expected, actual, outcome string) *pack.Diagnostic {
	if loss.Accepted {
		return nil
	}
	fault := s.Fault(s.Format.PastLimit, where, expected, actual)
	fault.Hint = fmt.Sprintf("change the model, or set importSettings.%s to true; %s", loss.Setting, outcome)
	return fault.Saying("%s: %s has %s, but the engine can draw %s", s.File, where, actual, expected)
}

// NewLog returns an empty log for the file.
func (s *Source) NewLog() *Log { return &Log{Source: s} }

// A Log collects the warnings of one piece of work. It is not safe for concurrent use.
//
// Each message reads "<where> has <actual>", so actual names what was found and then what became of it.
type Log struct {
	*Source
	Warnings pack.Diagnostics
}

// Drop warns of something valid that is left out.
func (l *Log) Drop(where, expected, actual string) {
	const hint = "the rest is imported; remove this from the model to end the warning"
	l.warn(l.Format.Dropped, where, expected, actual, hint)
}

// Repair warns of a harmless fault of the file.
func (l *Log) Repair(where, expected, actual string) {
	l.warn(l.Format.Repaired, where, expected, actual, l.Format.Hint)
}

func (l *Log) warn(code pack.Code, where, expected, actual, hint string) {
	warning := pack.Fault(code, where, expected, actual, hint).Saying("%s: %s has %s", l.File, where, actual)
	l.Warnings = append(l.Warnings, warning.AsWarning())
}
