package outdir

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// Whatever the ledger says, a build deletes neither a live file nor one of the game's own.
func FuzzLedger(f *testing.F) {
	live := SHA256("")[:32] + ".bin"
	seeds := []string{
		live + "\nold\r\n../index.html", "app.js", "a/../app.js", "a/.\nb/",
		"+" + live + "\n+app.js", live + " 1999-01-01T00:00:00Z\napp.js 1999-01-01T00:00:00Z",
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	kept := Files{"outside": "", "out/index.html": "", "out/assets/app.js": "", "out/assets/" + live: ""}
	f.Fuzz(func(t *testing.T, ledger string) {
		dir := t.TempDir()
		kept.Write(dir)
		Files{"out/" + ledgerFile: ledger}.Write(dir)
		d := Must(Open(context.Background(), filepath.Join(dir, "out")))
		Check(d.Prune([]string{live}, Retention{For: time.Hour, Now: time.Unix(1e9, 0)}))
		Check(d.Close())
		Same(t, "after the pruning", Read(dir, false), kept)
	})
}
