package plugin

import (
	"context"
	"fmt"
	"slices"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/internal/sys/probe"
)

// Notes are small records that outlast a process, and that only the same packcook reads back. Any may be lost.
type Notes interface {
	// Read returns nil if there is no such note.
	Read(name string) []byte
	Write(name string, note []byte)
}

// An offer is a plugin's description, with all that decided it.
type offer struct {
	Description
	node string
	code []string
	// learned is an encoded probe.Link with what the plugin learned as it started.
	learned []byte
}

func describeOffer(c *wire.Codec, o *offer) {
	for _, list := range []*[]string{&o.Importers, &o.Cookers, &o.Standby, &o.code} {
		wire.Slice(c, list, wire.String)
	}
	wire.String(c, &o.Identity)
	wire.String(c, &o.node)
	wire.Bytes(c, &o.learned)
}

// recallOrDescribe starts a JavaScript plugin only if Node has changed, or something that the plugin learned when it
// last started. Any other plugin is always asked, since nothing watches what it reads.
func (p *Plugin) recallOrDescribe(ctx context.Context, notes Notes) (Description, error) {
	runner, hasProcesses := p.runner.(*processes)
	if !hasProcesses || !runner.isModule() {
		return p.Describe(ctx)
	}
	node, err := js.NodeVersion(p.options.Node, p.options.Dir)
	if err != nil {
		return p.Describe(ctx) // That words the failure.
	}
	view := probe.ViewOf(p.options.Dir)
	name := fmt.Sprintf("%q %q", view.Dir(), p.name)
	var earlier offer
	if wire.Decode(notes.Read(name), &earlier, describeOffer) == nil && earlier.node == node && earlier.holdsIn(view) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.code = earlier.code
		return earlier.Description, nil
	}

	description, learned, err := p.describe(ctx)
	// A cacheIdentity() stands for what cannot be recorded, so it must run in every build.
	if err != nil || learned.unrecorded != "" || description.vouches() {
		return description, err
	}
	if link, confirmed := confirm(view, slices.Concat(learned.remembered, learned.own)); confirmed {
		made := offer{Description: description, node: node, code: p.Code(), learned: link.Encode()}
		notes.Write(name, wire.Append(nil, &made, describeOffer))
	}
	return description, nil
}

func (d Description) vouches() bool {
	for _, identity := range d.Parts {
		if identity != "" {
			return true
		}
	}
	return false
}

func (o *offer) holdsIn(view *probe.View) bool {
	link, err := probe.DecodeLink(o.learned)
	hasChanged := func(answer probe.Answer) bool {
		now, err := view.Answer(answer.Question)
		return err != nil || now != answer.Digest
	}
	return err == nil && !slices.ContainsFunc(link.Answers, hasChanged)
}

// confirm answers some findings. It reports false if the plugin may have got other answers.
func confirm(view *probe.View, findings []probe.Finding) (link probe.Link, confirmed bool) {
	for _, finding := range findings {
		digest, err := view.Confirm(finding)
		if err != nil {
			return link, false
		}
		link.Answers = append(link.Answers, probe.Answer{Question: finding.Question, Digest: digest})
	}
	return link, true
}
