package remote

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/packcook/packcook/ddc"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

func TestOverHTTPS(t *testing.T) {
	var files sync.Map
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			content, _ := files.Load(r.URL.Path)
			_, _ = w.Write(content.([]byte))
			return
		}
		// As bazel-remote does: a blob has its digest as its name, and a result names only blobs that are there.
		body := Must(io.ReadAll(r.Body))
		blobs, valid := decodeResult(body)
		for _, b := range blobs {
			content, _ := files.Load("/cas/" + b.hash)
			valid = valid && content != nil && blobOf(content.([]byte)) == b
		}
		if r.URL.Path != "/cas/"+blobOf(body).hash && (!valid || !strings.HasPrefix(r.URL.Path, "/ac/")) {
			w.WriteHeader(http.StatusBadRequest)
		}
		files.Store(r.URL.Path, body)
	}))
	defer server.Close()
	entry := ddc.Entry{Key: ddc.NewKey("a"), Manifest: []byte("m"), Files: []pack.File{
		pack.NewFile(nil, ".bin"), pack.NewFile(make([]byte, 1<<20), ".bin"), pack.NewFile([]byte("small"), ".json"),
	}}
	c := Must(Open(server.URL, 0))
	if err := c.Put(t.Context(), entry); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Fatalf("an unknown certificate gave %v", err)
	}
	c.transport = server.Client().Transport.(*http.Transport)
	Check(c.Put(t.Context(), entry))
	found := Must(c.Find(t.Context(), entry.Key))
	if Check(found.Download(t.Context())); len(found.Files[1].Data) != 1<<20 || string(found.Files[2].Data) != "small" || found.blobs[1].size > 1000 {
		t.Errorf("got %d files, and blobs %v", len(found.Files), found.blobs)
	}

	result, _ := files.Load("/ac/" + entry.Key.String())
	files.Store("/ac/"+ddc.NewKey("b").String(), result)
	entry.Files[2].Name = "../outside"
	Check(c.Put(t.Context(), entry))
	for _, key := range []string{"a", "b"} {
		if _, err := c.Find(t.Context(), ddc.NewKey(key)); !errors.Is(err, ErrWrongBytes) {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

func TestCredentialsNeedAPrivateWay(t *testing.T) {
	t.Setenv("PACKCOOK_REMOTE_USER", "me")
	for server, sent := range map[string]bool{"https://cache.example": true, "http://localhost:1": true, "http://[::1]": true, "http://cache.example": false} {
		if got := Must(authorization(Must(url.Parse(server)))); (got != "") != sent {
			t.Errorf("%s would get %q", server, got)
		}
	}
	for _, server := range []string{"grpc://me:secret@x", "https://x?token=secret", "https://me:12/secret@x", "https://me:secret x@x", "x"} {
		if _, err := Open(server, 0); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", server, err)
		}
	}
}
