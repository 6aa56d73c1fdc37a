package ddc

import (
	"fmt"
	"slices"

	"github.com/packcook/packcook/ddc/store"
)

// A Code is a kind of error. Test for one with errors.Is.
type Code = store.Code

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
	ErrNotFound = store.ErrNotFound
	// ErrInvalid reports an entry that is damaged, or absent at a commit.
	ErrInvalid = store.ErrInvalid
)

// An ActionKind is a step towards recovery.
type ActionKind string

// The kinds of action. [Layout.Repair] runs the last three.
const (
	Inspect            ActionKind = "inspect"
	Retry              ActionKind = "retry"
	AllocateGeneration ActionKind = "allocate-generation"
	ReleaseLease       ActionKind = "release-lease"
	ColdRebuild        ActionKind = "cold-rebuild"
	Prune              ActionKind = "prune"
)

// An Action is a recovery that a status or an error offers. Only ExactTarget may hold a host path.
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

// owner is the name under which the engine's tools know the DDC.
const owner = "engine-ddc"

// recoveries has the advice for each closed code.
var recoveries = map[Code]struct {
	hint    string
	actions []ActionKind
}{
	ErrProjectRootRequired: {
		hint:    "give the absolute project root, usually .forgeax/ddc/v2 in the game",
		actions: []ActionKind{Inspect, Retry},
	},
	ErrObjectConflict: {
		hint:    "the stored entry stays; make the producer deterministic, or put what differs in the key",
		actions: []ActionKind{Inspect, Retry},
	},
	ErrHeadConflict: {
		hint:    "inspect the head and begin again; packcook ddc repair removes a damaged one",
		actions: []ActionKind{Inspect, Retry},
	},
	ErrGenerationConflict: {
		hint:    "let the scope allocate the generation",
		actions: []ActionKind{AllocateGeneration},
	},
	ErrScopeMismatch: {
		hint:    "check the project root and the scope id, and bind again",
		actions: []ActionKind{Inspect, Retry},
	},
	ErrLeaseExpired: {
		hint:    "discard this work and begin again",
		actions: []ActionKind{ReleaseLease, Retry},
	},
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
	recovery := recoveries[code]
	e := &Error{
		Code:     code,
		Hint:     recovery.hint,
		Expected: expected,
		Actual:   actual,
		Owner:    owner,
		RootKind: projectRootKind,
	}
	for _, kind := range recovery.actions {
		e.RecoveryActions = append(e.RecoveryActions, Action{Kind: kind, Executable: true})
	}
	return e
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: the DDC needs %s, but found %s", e.Code, e.Expected, e.Actual)
}

func (e *Error) Unwrap() error { return e.Code }

// ForBrowser returns a copy of the error with no host path.
func (e *Error) ForBrowser() *Error {
	projected := *e
	projected.Detail = ""
	projected.HostPath = ""
	projected.RecoveryActions = withoutTargets(e.RecoveryActions)
	return &projected
}
