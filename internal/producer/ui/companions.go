package ui

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/wording"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// companions gathers the files that one UI names. Its faults go to the job's Checker, so one run finds them all.
type companions struct {
	job *producer.Job
	// folder is that of the HTML file, relative to the sidecar. It is "" or ends in a slash.
	folder   string
	streamed bool

	seen      map[string]bool
	artifacts []pack.Artifact
}

// addLinked adds the files that the links of one text name.
func (c *companions) addLinked(name string, text []byte, links []link) {
	report := func(fault *pack.Diagnostic, offset int) {
		position := pack.Position{}
		if c.job.Checker.Takes(pack.Blocking) {
			position = positionOf(text, offset)
		}
		c.job.Checker.Add(fault.At(c.folder+name, position), position)
	}
	if !utf8.Valid(text) {
		fault := pack.Fault(diag.SourceInvalid, name, "text in UTF-8", "another encoding", "save it as UTF-8")
		report(fault.Saying("this file is not in UTF-8, so some of its characters would be lost"), 0)
	}
	for _, found := range links {
		if found.refused != "" {
			const hint = "put all styles into the one style sheet, and give each image one src"
			fault := pack.Fault(diag.SourceInvalid, name, "no "+found.refused, "one", hint)
			report(fault.Saying("the runtime refuses a UI that has %s", found.refused), found.offset)
		} else if fault := c.add(found.url); fault != nil {
			report(fault, found.offset)
		}
	}
}

// addListed adds a file of the setting resources.
func (c *companions) addListed(resource jsondoc.Value) {
	if fault := c.add(resource.Text()); fault != nil {
		c.job.Checker.Add(fault, resource.Position())
	}
}

func (c *companions) add(url string) *pack.Diagnostic {
	key := kind.CompanionKey(url)
	if strings.HasPrefix(url, "#") || c.seen[key] {
		return nil
	}
	shown := strconv.Quote(url[:min(len(url), 80)])
	if key == "" {
		const expected = `a path inside the HTML file's folder, with no white space and none of \ : % ? # in its names`
		fault := pack.Fault(diag.SourceInvalid, "a URL", expected, shown, "put the file beside the UI, under such a name")
		return fault.Saying("the runtime refuses the URL %s: it must be %s", shown, expected)
	}
	c.seen[key] = true
	mediaType := kind.CompanionType(key)
	if mediaType == "" {
		endings := wording.Alternatives(slices.Sorted(maps.Keys(kind.CompanionTypes)))
		fault := pack.Fault(diag.SourceInvalid, "a URL", "a file that ends in "+endings, shown, "convert the file")
		return fault.Saying("the runtime refuses the URL %s: a UI's files must end in %s", shown, endings)
	}
	data, err := c.job.Read(c.folder + key)
	if err != nil {
		return pack.Diagnose(err)
	}
	isStreamed := c.streamed || len(data) > kind.MaxInlineCompanionBytes
	c.artifacts = append(c.artifacts, pack.Artifact{Key: key, MediaType: mediaType, Data: data, Stream: isStreamed})
	return nil
}

func positionOf(text []byte, offset int) pack.Position {
	before := text[:min(offset, len(text))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return pack.Position{Line: bytes.Count(before, []byte("\n")) + 1, Column: utf8.RuneCount(line) + 1}
}
