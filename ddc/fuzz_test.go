package ddc

import (
	"bytes"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/packcook/packcook/ddc/internal/logfile"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// FuzzJournal mends the checksums unless it is told not to, since blind changes would stop at them.
func FuzzJournal(f *testing.F) {
	seed := rig{root: f.TempDir(), clock: new(time.Now())}.reopen()
	seed.accept("one")
	seed.accept("two")
	Check(seed.Close())
	heads := seed.journal.file.Name
	f.Add(Must(os.ReadFile(heads))[logfile.HeaderSize:], true)
	f.Fuzz(func(t *testing.T, journal []byte, mend bool) {
		text := make([]byte, logfile.HeaderSize)
		for line := range bytes.Lines(journal) {
			if _, body, ok := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" ")); ok && mend {
				line = fmt.Appendf(nil, "%s %s\n", checksum(body), body)
			}
			text = append(text, line...)
		}
		Check(os.WriteFile(heads, text, 0o666))
		scope := seed.reopen()
		defer scope.Close()
		_, _ = scope.Inspect("a", NewKey("two"))
		if head, stored, _ := scope.ReadCurrent("a"); stored != nil {
			if content := contentOf(stored); NewKey(content) != head.Current.Key {
				t.Errorf("the head %+v gave %q", head, content)
			}
		}
		if stored, err := scope.ReadLastKnownGood("a"); err == nil {
			stored.Close()
		}
	})
}
