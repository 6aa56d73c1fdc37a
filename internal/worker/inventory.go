package worker

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/source"
	"github.com/packcook/packcook/internal/wire"
	"github.com/packcook/packcook/pack"
)

// A closure is the files of one declaration, copied out of a wider set of
// inputs. Its cook then has no other input, so an unrelated edit changes no key.
type closure struct {
	files   []namedBytes
	aliases []namedBytes
}

type namedBytes struct {
	name string
	data []byte
}

func describeClosure(c *wire.Codec, cl *closure) {
	describe := func(c *wire.Codec, item *namedBytes) {
		wire.String(c, &item.name)
		wire.Bytes(c, &item.data)
	}
	wire.Slice(c, &cl.files, describe)
	wire.Slice(c, &cl.aliases, describe)
}

// inventory is PackInventory. A fault of the content is left for the cook to find again.
func (a *action) inventory(target pack.Target) error {
	settings, err := a.config()
	if err != nil {
		return err
	}
	var copied closure
	aliases := map[string]string{}
	for _, alias := range slices.Sorted(maps.Keys(settings.Aliases)) {
		aliases[alias] = path.Clean(settings.Aliases[alias])
		copied.aliases = append(copied.aliases, namedBytes{alias, []byte(aliases[alias])})
	}
	inputs := a.inputs()
	pipeline := cook.NewPipeline(source.Declared(inputs, aliases, nil), target, a.producers)
	for _, name := range pipeline.Closure(pipeline.Declare(a.declaration, nil)) {
		if name == a.namesake() {
			continue // the cook has it as an input of its own, which spares copying a large model
		}
		data, err := inputs[name]()
		if err != nil {
			return err
		}
		copied.files = append(copied.files, namedBytes{name, data})
	}
	return a.write(a.closure, wire.Append(nil, &copied, describeClosure))
}

// sources returns what a cook may read: its closure file if it has one, and its other inputs.
func (a *action) sources() (*source.Tree, error) {
	files, aliases := a.inputs(), map[string]string{}
	if a.closure != "" {
		var copied closure
		data, err := a.read(a.closure)
		if err == nil {
			err = wire.Decode(data, &copied, describeClosure)
		}
		if err != nil {
			return nil, err
		}
		for _, file := range copied.files {
			files[file.name] = func() ([]byte, error) { return file.data, nil }
		}
		for _, alias := range copied.aliases {
			aliases[alias.name] = string(alias.data)
		}
	}
	return source.Declared(files, aliases, a.undeclaredHint), nil
}

// namesake returns the file that the declaration is named after, if it is a sidecar.
func (a *action) namesake() string {
	if pack.SuffixOf(a.declaration) != pack.SuffixSidecar {
		return ""
	}
	return a.declaration[:len(a.declaration)-len(pack.SuffixSidecar)]
}

// undeclaredHint gives the line that would declare a file.
func (a *action) undeclaredHint(file string) string {
	if a.closure == "" && a.namesake() != "" {
		return "an undeclared read: this sidecar is named after another file, which is all that its cook is given; name it after its source"
	}
	label := path.Join(a.project, file)
	if relative, inPackage := strings.CutPrefix(label, a.rulePackage+"/"); inPackage {
		label = relative
	} else if a.rulePackage != "" {
		label = "//" + strings.TrimPrefix(path.Dir(label), ".") + ":" + path.Base(label)
	}
	return fmt.Sprintf("an undeclared read, unless the file is missing: add data = [%q] to the pack rule", label)
}
