package model

import "github.com/packcook/packcook/pack"

// A Format is what the lowering needs to know about a file format.
type Format struct {
	// Name starts the keys that are made up for material slots.
	Name string
	// Invalid, OutOfRange and TooLarge are the codes of errors.
	Invalid, OutOfRange, TooLarge pack.Code
	// Dropped and Repaired are the codes of warnings.
	Dropped, Repaired pack.Code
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
	warning := l.warn(l.Format.Dropped, where, expected, actual)
	warning.Hint = "the rest is imported; remove this from the model to end the warning"
}

// Repair warns of a harmless fault of the file.
func (l *Log) Repair(where, expected, actual string) {
	l.warn(l.Format.Repaired, where, expected, actual)
}

func (l *Log) warn(code pack.Code, where, expected, actual string) *pack.Diagnostic {
	warning := l.Fault(code, where, expected, actual).Saying("%s: %s has %s", l.File, where, actual).AsWarning()
	l.Warnings = append(l.Warnings, warning)
	return warning
}
