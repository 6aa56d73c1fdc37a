package kind

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A subject is one asset being checked. Its methods report to the Checker and go on, so one run finds every fault.
type subject struct {
	*pack.Checker
	*pack.Asset
	target pack.Target
	studio bool
	// refIndex gives the position of each GUID in Refs. It is built on first use.
	refIndex map[pack.GUID]int
}

// Lower checks an asset against the target's loaders and readies it to ship.
// It reports to c, and notes on the asset what the link step has yet to check.
func Lower(c *pack.Checker, target pack.Target, declared *pack.Declared, asset *pack.Asset) {
	c.Code = diag.PayloadMismatch
	c.Anchor = declared.At
	c.Hint = "correct the " + declared.Kind + ": the " + string(target) + " runtime would refuse or misread it"
	if !c.Object(asset.Payload) {
		return
	}
	written := asset.Payload.Get("kind")
	if !written.Exists() {
		asset.Payload.Add("kind", jsondoc.Quote(declared.Kind))
	}

	s := &subject{Checker: c, Asset: asset, target: target, studio: target == pack.Studio}
	s.checkDelivery()
	switch rules := rulesOf(target, declared.Kind); {
	case rules == nil:
		s.misspelledKind(declared.Kind)
	case written.Exists() && written.Text() != declared.Kind:
		s.Fail(written, jsondoc.Quote(declared.Kind)+", the kind of the asset", "make the two kinds agree")
	case rules.currentOnly && s.studio:
		s.fault(s.Payload, "a kind that studio-0.3 can load", "a "+declared.Kind, s.otherEraHint("remove the asset"))
	default:
		rules.check(s)
	}
}

// checkDelivery tests that each artifact which is streamed can be.
func (s *subject) checkDelivery() {
	for _, artifact := range s.Artifacts {
		if artifact.Stream && s.studio {
			actual := "the streamed artifact " + jsondoc.Quote(artifact.Key)
			s.fault(s.Payload, "artifacts that the loader reads", actual, s.otherEraHint("remove delivery"))
		}
	}
}

// misspelledKind reports a name that looks like one of the engine's kinds, but would be taken for the game's own.
func (s *subject) misspelledKind(name string) {
	meant := strings.ToLower(strings.Trim(norm.NFKC.String(name), " \t."))
	if Known(s.target, meant) {
		const hint = "spell the kind exactly: the runtime would look for a loader of the game's own"
		s.fault(s.Payload, "the kind "+jsondoc.Quote(meant), jsondoc.Quote(name), hint)
	}
}

// fault reports a value, with the caller's own words for what was found.
func (s *subject) fault(v jsondoc.Value, expected, actual, hint string) {
	s.Report(pack.Blocking, s.Code, v, expected, actual, hint)
}

func (s *subject) otherEraHint(repair string) string {
	const format = "this is the form of the other engine era: build with --target %s, or %s"
	return fmt.Sprintf(format, s.target.Other(), repair)
}

// otherEra reports a value that only the other target reads.
func (s *subject) otherEra(v jsondoc.Value, expected, repair string) {
	s.Fail(v, expected, s.otherEraHint(repair))
}

// needArtifact returns the artifact with the first of the keys that the asset has. If it has none, that is a fault.
func (s *subject) needArtifact(keys ...string) *pack.Artifact {
	artifact := s.Artifact(keys...)
	if artifact == nil {
		const hint = "import the source file through a sidecar, or name the file under artifacts"
		s.fault(s.Payload, "an artifact "+jsondoc.Quote(keys[0])+" beside the payload", "none", hint)
	}
	return artifact
}

// embedded checks JSON that an artifact holds. Its findings are placed at the asset, because positions in the artifact
// are not positions in the declaration.
func (s *subject) embedded(key string, text []byte, check func(*subject, jsondoc.Value)) {
	inner := *s
	inner.Checker = &pack.Checker{Code: s.Code, Hint: s.Hint}
	if root, ok := inner.Parse(text); ok {
		check(&inner, root)
	}
	for _, d := range inner.Diagnostics {
		d.Saying("artifact %s: %s", jsondoc.Quote(key), d.Message)
		s.Diagnostics = append(s.Diagnostics, d.At("", s.Anchor))
	}
}

// payloadAndCopy checks a kind whose loader prefers a JSON copy of the asset in the body artifact.
func (s *subject) payloadAndCopy(check func(*subject, jsondoc.Value)) {
	check(s, s.Payload)
	if body := s.Artifact("body"); body != nil {
		s.embedded(body.Key, body.Data, check)
	}
}

// numbers tests for an array of finite numbers, and counts them.
func (s *subject) numbers(v jsondoc.Value) (count int, ok bool) {
	for _, item := range v.Items() {
		if _, ok := s.Number(item); !ok {
			return 0, false
		}
		count++
	}
	return count, s.Array(v)
}

// vector tests for an array of exactly length finite numbers.
func (s *subject) vector(v jsondoc.Value, length int) bool {
	count, ok := s.numbers(v)
	if ok && count != length {
		return s.Fail(v, fmt.Sprintf("%d numbers", length), "")
	}
	return ok
}

// numberFields tests that each named member is a finite number.
func (s *subject) numberFields(object jsondoc.Value, names ...string) {
	for _, name := range names {
		s.Number(object.Get(name))
	}
}

// texts tests for an array of non-empty strings.
func (s *subject) texts(v jsondoc.Value) {
	s.Array(v)
	for _, item := range v.Items() {
		s.Text(item)
	}
}
