package plugin

// This file reads what a plugin returns, which is in the engine's own forms.

import (
	"bytes"
	"cmp"
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/internal/format/transit"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// texts reads a list of strings.
func texts(owner *authored.Object, list string) []string {
	var found []string
	for _, item := range owner.List(list) {
		found = append(found, strings.Clone(authored.As[string](item)))
	}
	return found
}

// failure keeps the code and the words of one of the engine's structured errors.
func failure(fields *authored.Object) error {
	if fields.Text("name") != "ImportError" || fields.Text("code") == "" {
		return errors.New(describeError(fields))
	}
	expected := cmp.Or(fields.Text("expected"), "a valid one")
	actual := cmp.Or(fields.Text("actual"), fields.Text("detail"), "something else")
	hint := cmp.Or(fields.Text("hint"), "correct it")
	return pack.Fault(pack.Code(fields.Text("code")), "the source", expected, actual, hint)
}

// describeError words anything that a plugin has thrown.
func describeError(fields *authored.Object) string {
	words := []string{
		cmp.Or(fields.Text("code"), fields.Text("name")),
		cmp.Or(fields.Text("message"), fields.Text("expected")),
		fields.Text("detail"),
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	return cmp.Or(strings.Join(words, ": "), "an error with no message")
}

// artifactsOf reads the engine's map from a key to {mediaType, bytes, assetCodec, delivery}.
func artifactsOf(owner *authored.Object) ([]pack.Artifact, error) {
	if owner.Object("artifacts") == nil {
		return nil, errors.New("no object named artifacts")
	}
	var artifacts []pack.Artifact
	for key, value := range owner.Object("artifacts").All() {
		fields := authored.As[*authored.Object](value)
		content, ok := fields.Get("bytes").(authored.Binary)
		if !ok {
			return nil, errors.New("the artifact " + key + " with no bytes")
		}
		delivery := fields.Get("delivery")
		if delivery != nil && delivery != "stream" {
			return nil, errors.New("the artifact " + key + " with the delivery " + authored.Describe(delivery))
		}
		artifacts = append(artifacts, pack.Artifact{
			Key:       key,
			MediaType: fields.Text("mediaType"),
			Data:      content.Data,
			Codec:     codecOf(fields.Object("assetCodec")),
			Stream:    delivery != nil,
		})
	}
	return artifacts, packfile.CheckArtifacts(artifacts)
}

func codecOf(fields *authored.Object) pack.Codec {
	return pack.Codec{
		Name:      fields.Text("name"),
		Profile:   fields.Text("profile"),
		Version:   fields.Text("version"),
		Container: fields.Text("container"),
	}
}

// refsOf reads a cooker's GUIDs, or an importer's objects with a guid.
func refsOf(owner *authored.Object) ([]pack.GUID, error) {
	if owner.List("refs") == nil {
		return nil, errors.New("no array named refs")
	}
	var refs []pack.GUID
	for _, ref := range owner.List("refs") {
		if object, ok := ref.(*authored.Object); ok {
			ref = object.Get("guid")
		}
		guid, ok := authored.GUID(ref)
		if !ok {
			return nil, errors.New("the ref " + authored.Describe(ref) + ", which is no GUID")
		}
		refs = append(refs, guid)
	}
	return refs, nil
}

// summarise puts a draft or an imported asset into the job's inputFingerprint.
//
// What the plugin read cannot go there, since it depends on the machine and on which cooks came before. The result
// stands in for it, so a file changes the fingerprint exactly when it changes what ships.
func summarise(job extended.Job, result *authored.Object) {
	shipped := authored.NewObject()
	for _, field := range []string{"name", "payload", "refs", "artifacts", "inputFingerprint"} {
		shipped.Set(field, result.Get(field))
	}
	message := transit.Encode(shipped)
	for _, data := range append(message.Blobs, message.JSON) {
		job.Summarise(pack.DigestOf(data).String())
		if view := job.View(); view != nil && mentions(data, view.Dir()) {
			job.Depend(probe.Question{Ask: probe.Place})
		}
	}
}

// mentions reports whether some data has the project's absolute name in it. A plugin can learn that name without
// asking, as from import.meta.url, and a result that has it must not serve another checkout.
func mentions(data []byte, dir string) bool {
	inURL := (&url.URL{Path: filepath.ToSlash(dir)}).EscapedPath()
	inJSON := strings.ReplaceAll(dir, `\`, `\\`)
	spellings := slices.Compact([]string{inJSON, dir, filepath.ToSlash(dir), inURL})
	return slices.ContainsFunc(spellings, func(spelling string) bool { return bytes.Contains(data, []byte(spelling)) })
}
