package ddc

import "errors"

// Errors to test for with errors.Is.
var (
	// ErrRootNotAbsolute refuses a root that would depend on the working directory.
	ErrRootNotAbsolute = errors.New("ddc-root-absolute-required")
	// ErrNotFound is a plain miss.
	ErrNotFound = errors.New("ddc-entry-missing")
	// ErrIncomplete reports a staged segment that is gone or cut short.
	ErrIncomplete = errors.New("ddc-entry-incomplete")
	// ErrInvalid reports stored bytes that fail their integrity check.
	ErrInvalid = errors.New("ddc-entry-invalid")
)
