package cook_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// A server is a cache in memory that can be made to misbehave.
type server struct {
	*httptest.Server
	mu       sync.Mutex
	files    map[string]string
	requests int
	seen     string // the last credentials
	instead  http.HandlerFunc
}

func newServer(t *testing.T) *server {
	s := &server{files: map[string]string{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.requests, s.seen = s.requests+1, r.Header.Get("Authorization")
		content, found := s.files[r.URL.Path]
		instead := s.instead
		if r.Method == http.MethodPut && instead == nil {
			s.files[r.URL.Path] = string(body)
		}
		s.mu.Unlock()
		switch {
		case instead != nil:
			instead(w, r)
		case r.Method == http.MethodGet && !found:
			w.WriteHeader(http.StatusNotFound)
		case r.Method == http.MethodGet:
			_, _ = io.WriteString(w, content)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

// shareable has six cooks that are worth a round trip, and three that are not.
func shareable() Files {
	files := starter()
	files["assets/a.pack.ts"] = script(20, "", reads(21))
	files["assets/b.pack.ts"] = script(21, "import { n } from './n'", "n")
	files["assets/n.ts"] = "export const n = 1"
	for n := 10; n < 13; n++ {
		name := fmt.Sprintf("assets/%d.png", n)
		files[name], files[name+".meta.json"] = PNG(300, n), Sidecar(n, "image", "texture", nil)
	}
	return files
}

// checkout builds a fresh copy, and expects the right bytes with that many from the server and at most one warning,
// which it returns.
func checkout(t *testing.T, url string, upload bool, remote int, changes Files) string {
	t.Helper()
	files := shareable()
	maps.Copy(files, changes)
	g := newGame(t, files)
	g.RemoteCache, g.RemoteUpload, g.RemoteTimeout = url, upload, time.Minute
	if strings.HasSuffix(url, "/bad") {
		g.RemoteTimeout = time.Second
	}
	result := g.build()
	if result.Remote != remote || len(result.Cooked) != 9-remote || len(result.Diagnostics) > 1 ||
		len(result.Diagnostics) == 1 && result.Diagnostics[0].Code != diag.RemoteDegraded {
		t.Fatalf("%d were remote, and %v cooked\n%s", result.Remote, result.Cooked, result.Diagnostics.Text())
	}
	g.RemoteCache = ""
	g.matchesCold()
	Check(os.RemoveAll(g.Out))
	g.cooks(0) // what was fetched is now local
	return result.Diagnostics.Text()
}

func TestCheckoutsShareCooks(t *testing.T) {
	s := newServer(t)
	if warning := checkout(t, s.URL, false, 0, nil); warning != "" || len(s.files) > 0 {
		t.Fatalf("a reader wrote %d files; %s", len(s.files), warning)
	}
	if warnings := checkout(t, s.URL, true, 0, nil) + checkout(t, s.URL+"/", false, 6, nil) +
		checkout(t, s.URL, false, 4, Files{"assets/n.ts": "export const n = 2"}); warnings != "" {
		t.Error(warnings)
	}
	g := newGame(
		t,
		Files{
			"assets/m.pack.json":     Pack(),
			"assets/a.png":           PNG(8, 1),
			"assets/a.png.meta.json": Sidecar(1, "image", "texture", nil),
		},
	)
	g.RemoteCache, g.RemoteUpload, s.requests = s.URL, true, 0
	g.cooks(2)
	if s.requests > 0 {
		t.Errorf("quick cooks made %d requests", s.requests)
	}
	g.write(
		Files{
			"assets/a.png.meta.json": Sidecar(
				1,
				"image",
				"texture",
				Object{"importSettings": Object{"compressionMode": "etc1s"}},
			),
		},
	)
	g.cooks(1)
	if s.requests == 0 {
		t.Error("a small file can be a large image, so its compression should be shared")
	}
}

func TestABadServerCostsOneWarning(t *testing.T) {
	for want, instead := range map[string]http.HandlerFunc{
		"503":         func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"302":         func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		"wrong bytes": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"no progress": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"no progress for": func(w http.ResponseWriter, r *http.Request) { // a trickle
			for ; r.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
				_, _ = w.Write([]byte{0})
				w.(http.Flusher).Flush()
			}
		},
	} {
		s := newServer(t)
		s.instead = instead
		if warning := checkout(t, s.URL+"/bad", true, 0, nil); !strings.Contains(warning, want) ||
			strings.HasPrefix(want, "no progress") && s.requests > 6 {
			t.Errorf("want %q, got %q after %d requests", want, warning, s.requests)
		}
		s.Close()
		if checkout(t, s.URL, true, 0, nil) == "" {
			t.Error("a server that is down should be reported")
		}
	}
}

func TestAnUploadHealsTheServer(t *testing.T) {
	for want, harm := range map[string]func(files map[string]string, name string){
		"has lost": func(files map[string]string, name string) { delete(files, name) },
		"wrong bytes": func(files map[string]string, name string) {
			files[name] = files[name][:9999] + "bad" + files[name][10002:]
		},
	} {
		s := newServer(t)
		checkout(t, s.URL, true, 0, nil)
		for name, content := range s.files {
			if len(content) > 100_000 {
				harm(s.files, name)
			}
		}
		g := newGame(t, shareable())
		g.RemoteCache, g.RemoteUpload = s.URL, true
		if diagnostics := g.build().Diagnostics; len(diagnostics) != 1 || !strings.Contains(diagnostics.Text(), want) {
			t.Errorf("want %q, got %s", want, diagnostics.Text())
		}
		g.RemoteCache = ""
		g.matchesCold()
		checkout(t, s.URL, false, 6, nil)
	}
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	s, netrc := newServer(t), filepath.Join(t.TempDir(), "netrc")
	s.instead = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }
	t.Setenv("NETRC", netrc)
	sends := func(url, want string) {
		t.Helper()
		if warning := checkout(t, url, false, 0, nil); s.seen != want || !strings.Contains(warning, "401") ||
			strings.Contains(warning, "secret") {
			t.Errorf("the server got %q, and the user %s", s.seen, warning)
		}
	}
	const meSecret = "Basic bWU6c2VjcmV0"
	Check(os.WriteFile(netrc, []byte("machine other login a password b\ndefault login c password d\n"), 0o600))
	sends(s.URL, "")
	sends(strings.Replace(s.URL, "//", "//me:secret@", 1), meSecret)
	Check(os.WriteFile(netrc, []byte("# mine\r\nmachine 127.0.0.1\r\n  login me\r\n  password secret\r\n"), 0o600))
	sends(s.URL, meSecret)
	t.Setenv("PACKCOOK_REMOTE_TOKEN", "secret\n")
	sends(s.URL, "Bearer secret")
}
