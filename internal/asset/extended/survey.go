package extended

import (
	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/pack"
)

// A Seeker finds the files that a source names, though their paths may come from the author's own machine.
type Seeker interface {
	// Seek returns the file that is meant by a path, as it is written in the file with the ref `from`. A relative path
	// that leads to a file of the project holds. Any other is never opened: the nearest file of its name is taken.
	Seek(from, written string) ([]byte, error)
}

// A Surveyor is an importer that can only outline a source with the help of the files that it names. Whoever has those
// files calls Survey in place of Outline.
type Surveyor interface {
	// Survey seeks every file that a cook of the source would.
	Survey(name string, source []byte, files Seeker) (Survey, error)
}

// A Survey is what a source holds.
type Survey struct {
	producer.Outline
	// Sign returns what producer.Signer would.
	Sign func() []pack.Digest
}
