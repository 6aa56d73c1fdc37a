package remote

import (
	"context"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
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
	client, entry := fixture.Must(Open(server.URL, time.Minute)), ddc.Entry{Key: ddc.NewKey("a"), Files: []pack.File{pack.NewFile([]byte("one"), ".bin")}}
	defer client.Close()
	for _, name := range []string{entry.Files[0].Name, ".", "a\tb"} {
		entry.Files[0].Name = name
		f.Add(encodeResult([]blob{blobOf(nil), blobOf([]byte("two"))}), wire.Append(nil, &entry, describeListing))
	}
	f.Fuzz(func(t *testing.T, result, listing []byte) {
		blobs, ok := decodeResult(result)
		if again, _ := decodeResult(encodeResult(blobs)); ok && !slices.Equal(again, blobs) {
			t.Fatalf("%v became %v", blobs, again)
		}
		compressed := encoder().EncodeAll(listing, nil)
		served.Store(&[2][]byte{encodeResult([]blob{blobOf(compressed)}), compressed})
		found, err := client.Find(context.Background(), entry.Key)
		if err != nil || found.Download(context.Background()) != nil {
			return
		}
		for _, file := range found.Files {
			if !intact(file) || filepath.Base(file.Name) != file.Name || strings.Trim(file.Name, ".") == "" || len(strings.Fields(file.Name)) != 1 {
				t.Errorf("it accepted the file %q", file.Name)
			}
		}
	})
}
