package ddc

import (
	"fmt"
	"slices"
)

// A Code is a kind of error. Test for one with errors.Is.
type Code string

func (c Code) Error() string { return string(c) }

// The closed codes of configuration and lifecycle. Each comes as an *Error.
const (
	ErrProjectRootRequired Code = "ddc-project-root-required"
	ErrObjectConflict      Code = "ddc-object-conflict"
	ErrHeadConflict        Code = "ddc-head-conflict"
	ErrGenerationConflict  Code = "ddc-generation-conflict"
	ErrScopeMismatch       Code = "ddc-scope-mismatch"
	ErrLeaseExpired        Code = "ddc-lease-expired"
)

// The codes of roots and entries.
const (
	// ErrRootNotAbsolute refuses a root that would depend on the working directory.
	ErrRootNotAbsolute Code = "ddc-root-absolute-required"
	// ErrNotFound is a plain miss.
	ErrNotFound Code = "ddc-entry-missing"
	// ErrIncomplete reports a staged segment that is gone or cut short.
	ErrIncomplete Code = "ddc-entry-incomplete"
	// ErrInvalid reports stored bytes that fail their integrity check.
	ErrInvalid Code = "ddc-entry-invalid"
)

// An ActionKind is a step towards recovery.
type ActionKind string

// The actions. Repair runs the last three.
const (
	Inspect            ActionKind = "inspect"
	Retry              ActionKind = "retry"
	AllocateGeneration ActionKind = "allocate-generation"
	ReleaseLease       ActionKind = "release-lease"
	ColdRebuild        ActionKind = "cold-rebuild"
	Prune              ActionKind = "prune"
)

// An Action is what a status or an error offers. Only ExactTarget may hold a host path.
type Action struct {
	Kind        ActionKind `json:"kind"`
	Executable  bool       `json:"executable"`
	ExactTarget string     `json:"exactTarget,omitzero"`
	Reason      string     `json:"reason,omitzero"`
}

func withoutTargets(actions []Action) []Action {
	actions = slices.Clone(actions)
	for i := range actions {
		actions[i].ExactTarget = ""
	}
	return actions
}

const owner = "engine-ddc"

var closedCodes = []struct {
	code    Code
	hint    string
	actions []ActionKind
}{
	{ErrProjectRootRequired, "give the absolute project root, usually .forgeax/ddc/v2 in the game", []ActionKind{Inspect, Retry}},
	{ErrObjectConflict, "the stored entry stays; make the producer deterministic, or put what differs in the key", []ActionKind{Inspect, Retry}},
	{ErrHeadConflict, "inspect the head and begin again; packcook ddc repair removes a damaged one", []ActionKind{Inspect, Retry}},
	{ErrGenerationConflict, "let the scope allocate the generation", []ActionKind{AllocateGeneration}},
	{ErrScopeMismatch, "check the project root and the scope id, and bind again", []ActionKind{Inspect, Retry}},
	{ErrLeaseExpired, "discard this work and begin again", []ActionKind{ReleaseLease, Retry}},
}

// Codes returns the closed codes, in the engine's order.
func Codes() (codes []Code) {
	for _, closed := range closedCodes {
		codes = append(codes, closed.code)
	}
	return codes
}

// An Error has one of the closed codes. Only Detail, HostPath and an ExactTarget may hold a host path.
type Error struct {
	Code            Code     `json:"code"`
	Hint            string   `json:"hint"`
	Expected        string   `json:"expected"`
	Actual          string   `json:"actual"`
	Owner           string   `json:"owner"`
	RootKind        string   `json:"rootKind"`
	Scope           string   `json:"scope,omitzero"`
	Generation      uint64   `json:"generation,omitzero"`
	Lease           string   `json:"lease,omitzero"`
	Revision        uint64   `json:"revision"`
	RecoveryActions []Action `json:"recoveryActions"`
	Detail          string   `json:"detail,omitzero"`
	HostPath        string   `json:"hostPath,omitzero"`
}

func newError(code Code, expected, actual string) *Error {
	e := &Error{Code: code, Expected: expected, Actual: actual, Owner: owner, RootKind: projectRootKind}
	closed := closedCodes[slices.Index(Codes(), code)]
	for _, kind := range closed.actions {
		e.RecoveryActions = append(e.RecoveryActions, Action{Kind: kind, Executable: true})
	}
	e.Hint = closed.hint
	return e
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: expected %s, found %s", e.Code, e.Expected, e.Actual)
}

func (e *Error) Unwrap() error { return e.Code }

// ForBrowser returns the error with no host path.
func (e *Error) ForBrowser() *Error {
	projected := *e
	projected.Detail, projected.HostPath, projected.RecoveryActions = "", "", withoutTargets(e.RecoveryActions)
	return &projected
}
