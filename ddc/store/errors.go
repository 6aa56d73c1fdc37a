package store

// A Code is a kind of error. Test for one with errors.Is.
type Code string

func (c Code) Error() string { return string(c) }

// The errors of entries.
const (
	// ErrNotFound is a plain miss.
	ErrNotFound Code = "ddc-entry-missing"
	// ErrIncomplete reports a staged segment that is gone or cut short.
	ErrIncomplete Code = "ddc-entry-incomplete"
	// ErrInvalid reports stored bytes that fail their integrity check.
	ErrInvalid Code = "ddc-entry-invalid"
)
