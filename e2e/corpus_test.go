package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

// The corpus is third-party projects with their expected results. It is kept beside the checkout, not in it.
func TestCorpus(t *testing.T) {
	checker := filepath.Join(checkout, "../shared/tools/conformance.py")
	if _, err := os.Stat(checker); err != nil {
		t.Skip("the corpus is not beside this checkout")
	}
	t.Log(run(t, checkout, "python3", checker, packcook, "pack-*", "image-*", "audio", "bad-*", "gltf-*"))
	run(t, checkout, packcook, "verify", "--catalog", "../shared/corpus/gltf-box/upstream")
}
