package plugin

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack/authored"
)

// A report is what a frame says that a plugin has learned.
type report struct {
	// own belongs to one cook alone. remembered belongs to the plugin as a whole.
	own, remembered []probe.Finding
	// unrecorded is the first thing that the plugin did which cannot be recorded, such as "starts a worker".
	unrecorded string
}

func reportOf(frame *authored.Object) report {
	r := report{
		own:        findings(frame, "found"),
		remembered: findings(frame, "remembered"),
		unrecorded: frame.Text("unrecorded"),
	}
	for _, dependency := range texts(frame, "dependencies") {
		r.own = append(r.own, probe.Finding{Question: questionOf(dependency)})
	}
	return r
}

func findings(frame *authored.Object, list string) []probe.Finding {
	var found []probe.Finding
	for _, item := range frame.Objects(list) {
		// The texts point into the frame, which may be large, and these outlast it.
		ask, name := strings.Clone(item.Text("ask")), strings.Clone(item.Text("name"))
		question := probe.Question{Ask: probe.Ask(ask), Name: name}
		found = append(found, probe.Finding{Question: question, Witness: item.Text("witness")})
	}
	return found
}

// questionOf reads one of the `dependencies` of a program in another language.
func questionOf(dependency string) probe.Question {
	if folder, ok := strings.CutSuffix(dependency, "/*"); ok {
		return probe.Question{Ask: probe.Listing, Name: folder}
	}
	if name, ok := strings.CutSuffix(dependency, "/"); ok {
		return probe.Question{Ask: probe.Type, Name: name}
	}
	return probe.Question{Ask: probe.Content, Name: dependency}
}

// knowledge is what one process or host has learned. The zero knowledge is that of one which has not run yet.
//
// Unless doubt is set, every answer in it is the one that the plugin got, and was still right in the view `checked`.
type knowledge struct {
	// memory has the answers that every later result depends on.
	memory *probe.Memory
	// received counts the findings of that kind which have come. A request says so, and its answer brings the rest.
	received int
	// seen has every answer, even those that belong to one cook, since the plugin may still hold them. Its value says
	// whether the question is in memory.
	seen    map[probe.Question]sighting
	checked *probe.View
	// doubt says why the plugin may remember something else than memory says.
	doubt error
}

type sighting struct {
	digest     probe.Digest
	remembered bool
}

// holdsIn reports whether all that was learned is still so in a view.
func (k *knowledge) holdsIn(view *probe.View) bool {
	if view == k.checked {
		return true
	}
	if k.doubt != nil {
		return false
	}
	for question, before := range k.seen {
		if now, err := view.Answer(question); err != nil || now != before.digest {
			return false
		}
	}
	k.checked = view
	return true
}

// see answers a finding. The error says why the plugin may have got another answer.
func (k *knowledge) see(view *probe.View, finding probe.Finding) error {
	digest, err := view.Confirm(finding)
	if k.seen == nil {
		k.seen = map[probe.Question]sighting{}
	}
	k.seen[finding.Question] = sighting{digest: digest, remembered: k.seen[finding.Question].remembered}
	return err
}

// remember adds findings that belong to the plugin as a whole. Call holdsIn first.
func (k *knowledge) remember(view *probe.View, findings []probe.Finding) {
	k.received += len(findings)
	var answers []probe.Answer
	for _, finding := range findings {
		k.doubt = cmp.Or(k.doubt, k.see(view, finding))
		if seen := k.seen[finding.Question]; !seen.remembered {
			k.seen[finding.Question] = sighting{digest: seen.digest, remembered: true}
			answers = append(answers, probe.Answer{Question: finding.Question, Digest: seen.digest})
		}
	}
	// Asynchronous reads end in any order. Sorted, they give the same memory on every run.
	slices.SortFunc(answers, func(a, b probe.Answer) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Ask, b.Ask))
	})
	k.memory = k.memory.With(answers)
}

// charge makes a job depend on its own findings and on the memory. Call holdsIn first.
func (k *knowledge) charge(job extended.Job, own []probe.Finding) {
	for _, finding := range own {
		err := k.see(job.View(), finding)
		if err != nil {
			job.DoNotCache(err.Error())
		}
		if errors.Is(err, probe.ErrChanged) {
			k.doubt = cmp.Or(k.doubt, err) // A later cook that lists the file may be given what this one read.
		}
		job.Depend(finding.Question)
	}
	job.DependOnMemory(k.memory)
}
