package cook

import (
	"context"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/driver/build"
	"github.com/packcook/packcook/internal/engine/pass"
)

// Options describe one build. Package config documents their fields, and reads them from a project.
type Options = config.Options

// These are the names that a host needs to add an importer or a cooker. Package producer documents them.
type (
	// A Producer cooks one sort of declaration.
	Producer = producer.Producer
	// A Job is one cook, as its producer sees it.
	Job = producer.Job
	// A Cooker compiles one kind of payload.
	Cooker = producer.Cooker
	// A Draft is what a Cooker makes.
	Draft = producer.Draft
)

// A Result is what one build found and did. If its Authority is degraded, the output is as it was before.
type Result struct {
	catalog.Result
	// Declarations counts all but the sidecars of the shader plugin.
	Declarations int
	// Cached counts those that this machine had already, and Remote those that the remote cache had.
	Cached, Remote int
	// Cooked says why each of the others was cooked, if its producer ran.
	Cooked []Explanation
	// Traffic is nil if there is no remote cache.
	Traffic *Traffic
}

// Traffic is what has gone to and from the remote cache. That of a Live counts from its start.
type Traffic struct {
	// FetchedBytes and SentBytes are as they travelled, and include the results of sub-actions.
	FetchedBytes int64 `json:"fetchedBytes"`
	SentBytes    int64 `json:"sentBytes"`
	// Sent counts the cooks that were uploaded, and Unsent those that the server may still lack.
	Sent   int `json:"sent"`
	Unsent int `json:"unsent"`
	// Unanswered counts the look-ups that failed, or that a cook outran.
	Unanswered int `json:"unanswered"`
}

// An Explanation names the input that made a declaration cook.
type Explanation struct {
	Declaration string `json:"declaration"`
	Cause       string `json:"cause"`
}

// Build cooks a project into its output folder. Faults of the content are in the result. An error means that the
// build could not run or finish, and the previous generation then still loads.
func Build(ctx context.Context, options Options) (*Result, error) {
	return resultOf(build.Run(ctx, options))
}

// Survey returns what Build would, but leaves the output alone. It cooks only what no cache has.
func Survey(ctx context.Context, options Options) (*Result, error) {
	return resultOf(build.Survey(ctx, options))
}

func resultOf(outcome *pass.Result, err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	return new(newResult(outcome.Result, outcome.Summary)), nil
}

func newResult(rows catalog.Result, summary pass.Summary) Result {
	result := Result{Result: rows, Declarations: summary.Declarations, Cached: summary.Cached, Remote: summary.Remote}
	result.Traffic = (*Traffic)(summary.Traffic)
	for _, explanation := range summary.Cooked {
		result.Cooked = append(result.Cooked, Explanation(explanation))
	}
	return result
}
