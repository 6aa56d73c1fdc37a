package cook

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strconv"

	"github.com/packcook/packcook/cook/source"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/authored"
)

// A Cooker compiles authored payloads of one kind into what the runtime reads.
// It is called from many goroutines at once.
type Cooker interface {
	Kind() string
	// Identity changes whenever the cooker's code does. Without one, its results are not cached.
	Identity() string
	// Cook takes the engine's own input: {guid, source, sourceKey, refs}. The WGSL
	// modules that source names are in the key already; it reads anything else through the job.
	Cook(ctx context.Context, job *Job, input *authored.Object) (*Draft, error)
}

// A Draft is what a Cooker makes.
type Draft struct {
	Payload   *authored.Object
	Refs      []pack.GUID
	Artifacts []pack.Artifact
}

// HasCooker reports whether there is one for a kind.
func (j *Job) HasCooker(kind string) bool {
	return j.reader.read(pack.Read{Kind: pack.ReadCooker, Ref: kind}).err == nil
}

// cookDraft runs the cooker of a kind, and checks the form of its draft. While exploring it returns nil.
func (j *Job) cookDraft(ctx context.Context, kind string, input *authored.Object) (*Draft, error) {
	if err := j.ReadShaders(shadersOf(input.Object("source"))...); err != nil || j.Exploring {
		return nil, err
	}
	subject := "the " + kind + " " + input.Text("guid")
	if !j.HasCooker(kind) {
		return nil, pack.Fault(pack.CodeNativeCook, subject, "a cooker for the kind "+strconv.Quote(kind), "none",
			"name a module that exports one under plugins in packcook.json; an authored payload never ships in place of a cooked one")
	}
	cooker := j.reader.producers.cookers[kind]
	if cooker.Identity() == "" {
		j.DoNotCache()
	}
	draft, err := cooker.Cook(ctx, j, input)
	if _, structured := errors.AsType[*pack.Diagnostic](err); structured || Retryable(err) {
		return nil, err
	} else if err == nil {
		err = draft.check()
	}
	if err != nil {
		return nil, pack.Fault(pack.CodeNativeCook, subject, "a valid draft from its cooker", err.Error(), "correct the asset or its shaders, or else the cooker")
	}
	return draft, nil
}

func (d *Draft) check() error {
	if d == nil || d.Payload == nil {
		return errors.New("no payload")
	}
	return pack.CheckArtifacts(d.Artifacts)
}

// shadersOf returns the modules that the passes of a material, or the emitters of an effect, name.
func shadersOf(source *authored.Object) (names []string) {
	for _, list := range []string{"passes", "emitters"} {
		for _, item := range source.Objects(list) {
			names = append(names, item.Object("program").Text("module"))
			for _, slot := range item.Object("program").Object("moduleSlots").All() {
				names = append(names, authored.As[string](slot))
			}
		}
	}
	return append(names, source.Object("surface").Text("module"))
}

// ReadShaders adds to the key the project's WGSL modules of these ids or file
// names, and all that they import. A name that it lacks may be the engine's own.
func (j *Job) ReadShaders(names ...string) error {
	for seen := map[string]bool{"": true}; len(names) > 0; names = names[1:] {
		if seen[names[0]] {
			continue
		}
		seen[names[0]] = true
		found := j.reader.read(pack.Read{Kind: pack.ReadShader, Ref: names[0]})
		if found.err != nil && !errors.Is(found.err, fs.ErrNotExist) {
			return found.err
		} else if fault := pack.SpoiledText(pack.CodeSourceInvalid, path.Base(found.path), found.Data); fault != nil {
			return fault
		}
		if names = append(names, source.ShaderImports(found.Data)...); found.Fresh {
			j.DoNotCache() // a plugin reads the file for itself
		}
	}
	return nil
}
