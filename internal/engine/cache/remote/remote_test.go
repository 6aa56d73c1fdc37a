package remote

import (
	"bytes"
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

func nothingAtHand(pack.FileInfo) []byte { return nil }

// A strictServer checks uploads as bazel-remote does: an object has its digest as its name, and a result names only
// objects that are there.
type strictServer struct{ files sync.Map }

func (s *strictServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		content, _ := s.files.Load(r.URL.Path)
		_, _ = w.Write(content.([]byte))
		return
	}
	body := Must(io.ReadAll(r.Body))
	isObject := r.URL.Path == "/cas/"+objectOf(body).hash
	isResult := strings.HasPrefix(r.URL.Path, "/ac/") && s.hasObjectsOf(body)
	if !isObject && !isResult {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	s.files.Store(r.URL.Path, body)
}

func (s *strictServer) hasObjectsOf(result []byte) bool {
	objects, ok := decodeResult(result)
	for _, o := range objects {
		content, found := s.files.Load("/cas/" + o.hash)
		ok = ok && found && objectOf(content.([]byte)) == o
	}
	return ok
}

func sampleEntry() ddc.Entry {
	return ddc.Entry{Key: ddc.NewKey("a"), Manifest: []byte("m"), Files: []pack.File{
		pack.NewFile(nil, ".bin"), pack.NewFile(make([]byte, 1<<20), ".bin"), pack.NewFile([]byte("small"), ".json"),
	}}
}

func TestOverHTTPS(t *testing.T) {
	server := httptest.NewTLSServer(new(strictServer))
	defer server.Close()
	entry := sampleEntry()
	c := Must(Open(server.URL, 0))
	if err := c.Put(t.Context(), entry); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Fatalf("an unknown certificate gave %v", err)
	}
	c.transport = server.Client().Transport.(*http.Transport)
	Check(c.Put(t.Context(), entry))
	found := Must(c.Find(t.Context(), entry.Key))
	Check(found.Download(t.Context(), nothingAtHand))
	for i, file := range entry.Files {
		if !bytes.Equal(found.Files[i].Data, file.Data) {
			t.Errorf("file %d came back with other bytes", i)
		}
	}
	if len(found.objects) != 1 || found.objects[1].size > 1000 {
		t.Errorf("the objects are %v", found.objects)
	}
}

func TestAnEntryMustHaveItsKeyAndPlainNames(t *testing.T) {
	strict := new(strictServer)
	server := httptest.NewServer(strict)
	defer server.Close()
	c := Must(Open(server.URL, 0))
	entry := sampleEntry()
	Check(c.Put(t.Context(), entry))
	result, _ := strict.files.Load("/ac/" + entry.Key.String())
	strict.files.Store("/ac/"+ddc.NewKey("b").String(), result)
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
	for server, sent := range map[string]bool{
		"https://cache.example": true,
		"http://localhost:1":    true,
		"http://[::1]":          true,
		"http://cache.example":  false,
	} {
		if got := Must(authorization(Must(url.Parse(server)))); (got != "") != sent {
			t.Errorf("%s would get %q", server, got)
		}
	}
}

func TestABadURLIsExplainedWithoutItsSecrets(t *testing.T) {
	for server, want := range map[string]string{
		"ftp://x":                `--remote-cache "ftp://x": the scheme must be http or https`,
		"grpc://me:secret@x":     "the scheme must be",
		"https://x?token=secret": "no query",
		"https://me:12/secret@x": "%2F",
		"https://me:secret x@x":  "not a valid URL",
		"https:x":                "must name a host",
	} {
		_, err := Open(server, 0)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", server, err)
		}
	}
}
