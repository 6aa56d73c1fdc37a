package js

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

func TestNodeIsFoundThroughAShim(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("there is no Node on the PATH")
	}
	shim := filepath.Join(t.TempDir(), "node")
	fixture.Check(os.WriteFile(shim, []byte("#!/bin/sh\necho Using a version.\nexec \"$CHOSEN_NODE\" \"$@\"\n"), 0o755))
	t.Setenv("CHOSEN_NODE", node)

	identity := fixture.Must(NodeVersion(shim, ""))
	bare := exec.Command(FindNode(shim, identity), "--version")
	bare.Env = []string{}
	if want := strings.TrimSpace(string(fixture.Must(bare.Output()))); identity != want {
		t.Errorf("got the identity %q, want %q", identity, want)
	}
}
