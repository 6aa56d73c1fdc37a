package producer

import (
	"context"
	"errors"
)

type transient struct{ error }

func (t transient) Unwrap() error { return t.error }

// Transiently marks an error that a second try might not repeat, such as a time-out.
// It is never cached, and under Bazel it fails its own action.
func Transiently(err error) error { return transient{error: err} }

// Retryable reports whether an error says nothing about the content. A producer must return such an error as it is.
func Retryable(err error) bool {
	_, isTransient := errors.AsType[transient](err)
	return isTransient || errors.Is(err, context.Canceled)
}
