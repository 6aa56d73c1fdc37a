package worker

import (
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/pack"
)

// A closure is the files of one declaration, copied out of a wider set of
// inputs. Its cook then has no other input, so an unrelated edit changes no key.
type closure struct {
	files   []namedBytes
	aliases []namedBytes
	parents []namedBytes // the path of each packageId that an instance descends from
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
	wire.Slice(c, &cl.parents, describe)
}

// readClosure returns the cook's closure, which is empty if it has no such file.
func (a *action) readClosure() (copied closure, err error) {
	if len(a.closures) == 0 {
		return copied, nil
	}
	data, err := a.read(a.closures[0])
	if err == nil {
		err = wire.Decode(data, &copied, describeClosure)
	}
	return copied, err
}

// namesake returns the file that a declaration is named after, if it is a sidecar.
func namesake(declaration string) string {
	if pack.SuffixOf(declaration) != pack.SuffixSidecar {
		return ""
	}
	return declaration[:len(declaration)-len(pack.SuffixSidecar)]
}
