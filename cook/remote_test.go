package cook_test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	repb "github.com/bazelbuild/remote-apis/build/bazel/remote/execution/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/internal/testkit/cacheserver"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// ampleTimeout lets no cook outrun a server that works, even on a busy machine.
const ampleTimeout = 10 * time.Minute

// A server is a remote cache that the test may change.
type server struct {
	*cacheserver.Server
	URL string
}

func newServer(t *testing.T) *server { return newServerFor(t, "http") }

func newServerFor(t *testing.T, scheme string) *server {
	s := &server{Server: cacheserver.New()}
	url, stop := s.Serve(cacheserver.Listen(), scheme, nil)
	t.Cleanup(stop)
	s.URL = url
	return s
}

func eachServer(t *testing.T, test func(*testing.T, *server)) {
	for _, scheme := range []string{"http", "grpc"} {
		t.Run(scheme, func(t *testing.T) { test(t, newServerFor(t, scheme)) })
	}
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
	g.RemoteCache, g.RemoteUpload, g.RemoteTimeout = url, upload, ampleTimeout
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
	eachServer(t, func(t *testing.T, s *server) {
		if warning := checkout(t, s.URL, false, 0, nil); warning != "" || len(s.Received()) > 0 {
			t.Fatalf("a reader wrote %d blobs; %s", len(s.Received()), warning)
		}
		warnings := checkout(t, s.URL, true, 0, nil)
		warnings += checkout(t, s.URL+"/", false, 6, nil)
		warnings += checkout(t, s.URL, false, 4, Files{"assets/n.ts": "export const n = 2"})
		if warnings != "" {
			t.Error(warnings)
		}
	})
}

type unusedCooker struct{ cook.Cooker }

func (unusedCooker) Kind() string     { return "unused" }
func (unusedCooker) Identity() string { return "1" }

func TestQuickCooksStayLocal(t *testing.T) {
	s := newServer(t)
	g := newGame(t, Files{
		"assets/m.pack.json":     Pack(),
		"assets/a.png":           PNG(8, 1),
		"assets/a.png.meta.json": Sidecar(1, "image", "texture", nil),
	})
	g.Cookers = append(g.Cookers, unusedCooker{})
	g.RemoteCache = s.URL
	g.RemoteUpload = true
	g.cooks(2)
	g.cooks(0)
	if s.Requests() > 0 {
		t.Errorf("quick cooks made %d requests", s.Requests())
	}
	compressed := Object{"importSettings": Object{"compressionMode": "etc1s"}}
	g.write(Files{"assets/a.png.meta.json": Sidecar(1, "image", "texture", compressed)})
	g.cooks(1)
	if s.Requests() == 0 {
		t.Error("a small file can be a large image, so its compression should be shared")
	}
}

func TestAWarmMachineSendsWhatTheServerLacks(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		g := newGame(t, shareable())
		g.cooks(9)
		g.RemoteCache = s.URL
		g.RemoteUpload = true
		if traffic := g.build().Traffic; traffic.Sent != 6 || traffic.Unsent != 0 {
			t.Errorf("the first upload: %+v", traffic)
		}
		checkout(t, s.URL, false, 6, nil)

		Check(os.RemoveAll(g.Out))
		if traffic := g.build().Traffic; traffic.Sent != 0 || traffic.SentBytes != 0 || traffic.FetchedBytes > 2000 {
			t.Errorf("with nothing lacking: %+v", traffic)
		}

		s.Tamper(func(blobs map[string][]byte, _ map[string]*repb.ActionResult) {
			maps.DeleteFunc(blobs, func(_ string, data []byte) bool { return len(data) > 100_000 })
		})
		if traffic := g.build().Traffic; traffic.Sent != 3 {
			t.Errorf("after the textures were evicted: %+v", traffic)
		}
		checkout(t, s.URL, false, 6, nil)
	})
}

func TestABadServerCostsOneWarning(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"503":         func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"403":         func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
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
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			s := httptest.NewServer(handler)
			defer s.Close()
			if warning := checkout(t, s.URL+"/bad", true, 0, nil); !strings.Contains(warning, want) {
				t.Errorf("got %q", warning)
			}
		})
	}
}

// The server never answers, so the build ends only if cooks go on beside the look-ups. One of them reads another.
func TestIdleCoresCookWhileLookUpsWait(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		s.Intercept(func(ctx context.Context, _ cacheserver.Request) error {
			<-ctx.Done()
			return ctx.Err()
		})
		g := newGame(t, shareable())
		g.Jobs = 1
		g.RemoteCache = s.URL
		result := g.build()
		if len(result.Cooked) != 9 || result.Traffic.Unanswered != 6 || len(result.Diagnostics) > 1 {
			t.Errorf("%v cooked, with %+v\n%s", result.Cooked, result.Traffic, result.Diagnostics.Text())
		}
		g.RemoteCache = ""
		g.matchesCold()
	})
}

// With hardly any head start and a server of uneven speed, each side wins some races.
func TestWhoeverWinsTheBytesAreTheSame(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		checkout(t, s.URL, true, 0, nil)
		s.Intercept(func(context.Context, cacheserver.Request) error {
			time.Sleep(time.Duration(s.Requests()%5) * 5 * time.Millisecond)
			return nil
		})
		for _, jobs := range []int{1, 8} {
			g := newGame(t, shareable())
			g.Jobs = jobs
			g.RemoteCache = s.URL
			g.RemoteTimeout = 200 * time.Millisecond
			if result := g.build(); result.Remote+len(result.Cooked) != 9 {
				t.Errorf("%d were remote, and %v cooked", result.Remote, result.Cooked)
			}
			g.RemoteCache = ""
			g.matchesCold()
		}
	})
}

func TestAnUploadHealsTheServer(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		checkout(t, s.URL, true, 0, nil)
		s.Tamper(func(blobs map[string][]byte, _ map[string]*repb.ActionResult) {
			for hash, data := range blobs {
				if len(data) > 100_000 {
					blobs[hash] = make([]byte, len(data))
				}
			}
		})
		if warning := checkout(t, s.URL, true, 3, nil); !strings.Contains(warning, "wrong bytes") {
			t.Errorf("got %q", warning)
		}
		checkout(t, s.URL, false, 6, nil)
	})
}

func TestCredentialsAreSentAndNeverShown(t *testing.T) {
	eachServer(t, func(t *testing.T, s *server) {
		var seen atomic.Value
		s.Intercept(func(_ context.Context, request cacheserver.Request) error {
			seen.Store(fmt.Sprint(request.Header("Authorization")))
			return status.Error(codes.Unauthenticated, "the secret is wrong")
		})
		warning := checkout(t, strings.Replace(s.URL, "//", "//me:secret@", 1), false, 0, nil)
		if seen.Load() != "[Basic bWU6c2VjcmV0]" || !strings.Contains(warning, "check the credentials") ||
			strings.Contains(warning, "secret") {
			t.Errorf("the server got %q, and the user %s", seen.Load(), warning)
		}
	})
}
