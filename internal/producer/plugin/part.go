package plugin

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/asset/extended"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/format/packfile"
	"github.com/packcook/packcook/internal/js"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A Description is what a plugin offers.
type Description struct {
	// Importers and Cookers are their keys.
	Importers, Cookers []string
	// Standby has the keys of the importers that are each an extended.Standby.
	Standby []string
	// Identity changes with whatever runs the plugin and is not among what it reports: with the version of Node, or
	// with the code of a program in another language.
	Identity string
	// Parts has the cacheIdentity() of each part that has one, by "import KEY" and "cook KEY".
	Parts map[string]string
}

func descriptionOf(answer *authored.Object) Description {
	d := Description{
		Importers: texts(answer, "importers"),
		Cookers:   texts(answer, "cookers"),
		Standby:   texts(answer, "standby"),
		Identity:  answer.Text("identity"),
		Parts:     map[string]string{},
	}
	for name, identity := range answer.Object("parts").All() {
		d.Parts[name] = authored.As[string](identity)
	}
	return d
}

// A part is one importer or cooker of a plugin.
type part struct {
	plugin *Plugin
	// op is the request that it serves, and key tells it from the others that serve that.
	op, key string
	// identity is "" if its results cannot be cached at all.
	identity string
	// vouched says that its cacheIdentity() covers whatever cannot be recorded.
	vouched bool
}

func (p *Plugin) newPart(d Description, op, key string) part {
	made := part{plugin: p, op: op, key: key}
	own := d.Parts[made.name()]
	made.vouched = own != ""
	if d.Identity == "" && !made.vouched {
		made.identity = p.session
		return made
	}
	// A program may have put anything into its identity, so a cache gets only the digest.
	made.identity = pack.DigestOf(fmt.Appendf(nil, "%q %q %q", p.name, d.Identity, own)).String()
	return made
}

func (p part) name() string { return p.op + " " + p.key }

// Identity implements producer.Identified and producer.Cooker.
func (p part) Identity() string { return p.identity }

// A task is one request to a part, for one job.
type task struct {
	part    part
	job     extended.Job
	request *authored.Object
	// answer serves the calls that the part makes on the way.
	answer js.Answerer
}

// cannotRecord leaves the job's result uncached for something that the plugin did, unless the part vouches for it.
func (t task) cannotRecord(deed string) {
	if deed != "" && !t.part.vouched {
		t.job.DoNotCache(fmt.Sprintf("the plugin %s %s, and %q has no cacheIdentity()",
			t.part.plugin.name, deed, t.part.key))
	}
}

func streamSuffixes() *authored.Object {
	suffixes := authored.NewObject()
	for _, mediaType := range slices.Sorted(maps.Keys(packfile.StreamSuffixes)) {
		suffixes.Set(mediaType, packfile.StreamSuffixes[mediaType])
	}
	return suffixes
}

// work sends a request about a job, adds to the job's key whatever the result depends on, and returns that result.
func (p part) work(
	ctx context.Context, job extended.Job, request *authored.Object, answer js.Answerer,
) (*authored.Object, error) {
	location := job.Location()
	request.Set("op", p.op)
	request.Set("key", p.key)
	request.Set("target", string(job.Target))
	request.Set("sourcePath", location.SourcePath)
	request.Set("url", location.URL)
	request.Set("suffixes", streamSuffixes())
	t := task{part: p, job: job, request: request, answer: answer}
	last, err := p.plugin.run(ctx, func(ctx context.Context) (reply, error) { return p.plugin.runner.work(ctx, t) })
	if err != nil {
		return nil, err
	}
	p.showPrinted(job, last)
	if last.Text("op") != "result" {
		return nil, failure(last.Object.Object("error"))
	}
	if last.Get("usedLocation") != false {
		job.UseLocation()
	}
	switch p.identity {
	case "":
		job.DoNotCache("the plugin " + p.plugin.name + " gives no identity")
	case p.plugin.session:
		job.DoNotShare()
	}
	return last.Object, nil
}

func (p part) showPrinted(job extended.Job, last reply) {
	words := strings.Fields(last.Text("printed") + " " + last.printed)
	if len(words) > 0 {
		message := p.plugin.name + ": " + strings.Join(words, " ")
		job.Notice(&pack.Diagnostic{Code: diag.Console, Severity: pack.Info, Message: message})
	}
}
