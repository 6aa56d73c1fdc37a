package plugin

import (
	"context"
	"errors"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/pack/authored"
)

type cooker struct{ part }

// Kind implements producer.Cooker.
func (c cooker) Kind() string { return c.key }

// Cook implements producer.Cooker.
func (c cooker) Cook(ctx context.Context, job *producer.Job, input *authored.Object) (*producer.Draft, error) {
	result, err := c.work(ctx, extended.Of(job), authored.NewObject("op", "cook", "input", input), func(call *authored.Object) (*authored.Object, error) {
		return serve(ctx, job, "", call)
	})
	if err != nil {
		return nil, err
	}
	fields := result.Object("draft")
	if guid, _ := authored.GUID(fields.Get("guid")); guid.String() != input.Text("guid") {
		return nil, errors.New("the guid " + authored.Describe(fields.Get("guid")) + " in place of its input's")
	} else if fields.Text("inputFingerprint") == "" {
		return nil, errors.New("no inputFingerprint")
	}
	extended.Of(job).Summarise(fields.Text("inputFingerprint"))
	refs, refsErr := refsOf(fields)
	artifacts, err := artifactsOf(fields)
	return &producer.Draft{Payload: fields.Object("payload"), Refs: refs, Artifacts: artifacts}, errors.Join(refsErr, err)
}
