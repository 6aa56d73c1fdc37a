package host

import (
	"errors"
	"fmt"
	"sync"

	"github.com/packcook/packcook/pack/authored"
)

// answers remembers what a host has said of each path, so that a save need not wait for the host's event loop.
type answers[T any] struct {
	mu     sync.Mutex
	byPath map[string]T
}

// get returns the answer for each path, after one request about those that are new.
func (a *answers[T]) get(h *Host, op string, paths []string) ([]T, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var unknown []any
	for _, path := range paths {
		if _, known := a.byPath[path]; !known {
			unknown = append(unknown, path)
		}
	}
	if len(unknown) > 0 {
		if err := a.ask(h, op, unknown); err != nil {
			return nil, err
		}
	}
	found := make([]T, len(paths))
	for i, path := range paths {
		found[i] = a.byPath[path]
	}
	return found, nil
}

func (a *answers[T]) ask(h *Host, op string, paths []any) error {
	refuseCall := func(*authored.Object) (*authored.Object, error) { return nil, errors.New("it made a call") }
	last, err := h.Ask(h.ctx, authored.NewObject("op", op, "paths", paths), refuseCall)
	if err != nil {
		return err
	}
	if last.Text("op") != "result" {
		return errors.New(last.Object("error").Text("message"))
	}
	given := last.List("answers")
	if len(given) != len(paths) {
		return fmt.Errorf("it gave %d answers for %d paths", len(given), len(paths))
	}
	if a.byPath == nil {
		a.byPath = make(map[string]T, len(paths))
	}
	for i, path := range paths {
		a.byPath[authored.As[string](path)] = authored.As[T](given[i])
	}
	return nil
}
