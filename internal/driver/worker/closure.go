package worker

import (
	"maps"
	"slices"

	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/engine/policy"
)

// A closureFile is what an inventory hands to one cook: the closure of its declaration, copied out of a wider set of
// inputs. The cook need not have those inputs, so an edit to the rest of them does not change its key.
//
// It leaves out the declaration and the source that a sidecar is named after, which the cook gets by name. So for a
// sidecar beside a self-contained source, it has no files and stays the same at every edit.
type closureFile struct {
	// files has the content of each path.
	files []namedBytes
	// aliases has the folder of each alias in package.json.
	aliases []namedBytes
	// parents has the path of each packageId that an instance descends from.
	parents []namedBytes
	// settings has the JSON of each import setting that the project's rules add to those of a sidecar.
	settings []namedBytes
}

type namedBytes struct {
	name string
	data []byte
}

func describeClosureFile(c *wire.Codec, closure *closureFile) {
	describeItem := func(c *wire.Codec, item *namedBytes) {
		wire.String(c, &item.name)
		wire.Bytes(c, &item.data)
	}
	wire.Slice(c, &closure.files, describeItem)
	wire.Slice(c, &closure.aliases, describeItem)
	wire.Slice(c, &closure.parents, describeItem)
	wire.Slice(c, &closure.settings, describeItem)
}

// readClosure returns a cook's closure file, or an empty one if the rule gave it none.
func (t *task) readClosure() (closure closureFile, err error) {
	if len(t.args.closures) == 0 {
		return closure, nil
	}
	data, err := t.disk.read(t.args.closures[0])
	if err != nil {
		return closure, err
	}
	err = wire.Decode(data, &closure, describeClosureFile)
	return closure, err
}

// listSettings takes apart the JSON object that policy.Applied returns.
func listSettings(applied string) (items []namedBytes) {
	for _, setting := range policy.Effective(nil, applied) {
		items = append(items, namedBytes{name: setting.Name, data: []byte(setting.Value)})
	}
	return items
}

// offer stands in for the project's rules in a cook, which has only one source.
func (closure closureFile) offer(string) (offered []policy.Setting) {
	for _, item := range closure.settings {
		offered = append(offered, policy.Setting{Name: item.name, Value: string(item.data)})
	}
	return offered
}

func sortedByName(texts map[string]string) (items []namedBytes) {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		items = append(items, namedBytes{name: name, data: []byte(texts[name])})
	}
	return items
}
