package e2e

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// The corpus is third-party projects with their expected results. It is kept beside the checkout, not in it.
func TestCorpus(t *testing.T) {
	checker := filepath.Join(Checkout(), "../shared/tools/conformance.py")
	if _, err := os.Stat(checker); err != nil {
		t.Skip("the corpus is not beside this checkout")
	}
	t.Log(Run(t, Checkout(), "python3", checker, packcook))
	Run(t, Checkout(), packcook, "verify", "--catalog", "../shared/corpus/gltf-box/upstream")
}
