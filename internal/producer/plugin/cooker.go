package plugin

import (
	"context"
	"errors"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/pack/authored"
)

// A cooker is a part that compiles the payloads of one kind.
type cooker struct{ part }

// Kind implements producer.Cooker.
func (c cooker) Kind() string { return c.key }

// Cook implements producer.Cooker.
func (c cooker) Cook(ctx context.Context, job *producer.Job, input *authored.Object) (*producer.Draft, error) {
	result, err := c.work(ctx, extended.Of(job), authored.NewObject("input", input), answerer(ctx, job, ""))
	if err != nil {
		return nil, err
	}
	draft := result.Object("draft")
	if guid, _ := authored.GUID(draft.Get("guid")); guid.String() != input.Text("guid") {
		return nil, errors.New("the guid " + authored.Describe(draft.Get("guid")) + " in place of its input's")
	}
	if draft.Text("inputFingerprint") == "" {
		return nil, errors.New("no inputFingerprint")
	}
	refs, refsErr := refsOf(draft)
	artifacts, artifactsErr := artifactsOf(draft)
	if err := errors.Join(refsErr, artifactsErr); err != nil {
		return nil, err
	}
	summarise(extended.Of(job), draft)
	return &producer.Draft{Payload: draft.Object("payload"), Refs: refs, Artifacts: artifacts}, nil
}
