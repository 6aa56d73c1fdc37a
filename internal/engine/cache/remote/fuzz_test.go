package remote

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/codec/wire"
	"github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// FuzzEntry changes both records that a server holds: the ActionResult, and the listing of files.
func FuzzEntry(f *testing.F) {
	var served atomic.Pointer[[2][]byte]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/ac/") {
			_, _ = w.Write(served.Load()[0])
		} else {
			_, _ = w.Write(served.Load()[1])
		}
	}))
	defer server.Close()
	client := fixture.Must(Open(f.Context(), Options{URL: server.URL, Timeout: time.Minute}))
	defer client.Close()
	entry := ddc.Entry{Key: ddc.NewKey("a"), Files: []pack.File{pack.NewFile([]byte("one"), ".bin")}}
	seedResult := encode(resultOf([]digest{digestOf([]byte("one")), digestOf([]byte("two"))}))
	for _, name := range []string{entry.Files[0].Name, ".", "a\tb"} {
		entry.Files[0].Name = name
		f.Add(seedResult, wire.Append(nil, &entry, describeListing))
	}
	f.Fuzz(func(t *testing.T, result, listing []byte) {
		compressed := compress(listing)
		served.Store(&[2][]byte{result, compressed.data})
		if _, err := client.Find(t.Context(), entry.Key); err != nil && !errors.Is(err, ErrDamaged) {
			t.Fatalf("a strange result gave %v", err)
		}
		served.Store(&[2][]byte{encode(resultOf([]digest{compressed.digest})), compressed.data})
		found, err := client.Find(t.Context(), entry.Key)
		if err != nil || found.Download(t.Context(), nothingAtHand) != nil {
			return
		}
		for _, file := range found.Files {
			isFolder := filepath.Base(file.Name) != file.Name || strings.Trim(file.Name, ".") == ""
			if !intact(file) || isFolder || len(strings.Fields(file.Name)) != 1 {
				t.Errorf("it accepted the file %q", file.Name)
			}
		}
	})
}
