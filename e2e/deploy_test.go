package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/internal/testkit/nginx"
)

// A website is the real nginx, with the configuration of docs/deploy.md, in front of a project's output.
type website struct {
	t   *testing.T
	url string
}

func startWebsite(t *testing.T, root string) website {
	programs := Installed(t, "nginx")
	page := Must(os.ReadFile("../docs/deploy.md"))
	server := string(regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(page)[1])
	url, stop, err := nginx.StartSite(filepath.Join(programs, "nginx"), t.TempDir(), func(address string) string {
		if !strings.Contains(server, "listen 80;") {
			t.Fatal("the page's server would not listen on loopback")
		}
		return strings.NewReplacer("listen 80;", "listen "+address+";", "/srv/game", `"`+root+`"`).Replace(server)
	})
	Check(err)
	t.Cleanup(stop)
	return website{t: t, url: url + "/pack/"}
}

// A reply is a response with its content, as it came over the wire.
type reply struct {
	status  int
	header  http.Header
	content string
}

func (w website) get(name string, headers map[string]string) reply {
	request := Must(http.NewRequestWithContext(w.t.Context(), http.MethodGet, w.url+name, nil))
	for header, value := range headers {
		request.Header.Set(header, value)
	}
	transport := &http.Transport{DisableCompression: true, DisableKeepAlives: true}
	response := Must(transport.RoundTrip(request))
	defer response.Body.Close()
	return reply{status: response.StatusCode, header: response.Header, content: string(Must(io.ReadAll(response.Body)))}
}

// checkFile asks for a file in each coding, as a CDN would, and returns how many copies of it were sent.
func (w website) checkFile(name string, files Files) (copies int) {
	lifetime := "public, max-age=31536000, immutable"
	if name == "pack-index.json" {
		lifetime = "no-cache"
	}
	for accepted, suffix := range map[string]string{"identity": "", "gzip": ".gz", "gzip, deflate, br, zstd": ".br"} {
		got := w.get(name, map[string]string{"Accept-Encoding": accepted, "Via": "1.1 cdn"})
		if _, exists := files[name+suffix]; !exists {
			suffix = ""
		}
		coding := map[string]string{".gz": "gzip", ".br": "br"}[suffix]
		if got.content != files[name+suffix] || got.header.Get("Content-Encoding") != coding {
			w.t.Errorf("%s, accepting %s: want the file %s, got %d %v", name, accepted, name+suffix, got.status, got.header)
		}
		isJSON := got.header.Get("Content-Type") == "application/json"
		if got.header.Get("Cache-Control") != lifetime || isJSON != strings.HasSuffix(name, ".json") {
			w.t.Errorf("%s has the headers %v", name, got.header)
		}
		if _, varies := files[name+".gz"]; varies && got.header.Get("Vary") != "Accept-Encoding" {
			w.t.Errorf("%s, accepting %s: a shared cache would mix up its codings", name, accepted)
		}
		if suffix != "" {
			copies++
		}
	}
	return copies
}

func TestTheDeployPageServesAReleaseFromNginx(t *testing.T) {
	build := []string{"build", "--out", "site/pack", "--profile", "web", "--precompress", "--keep", "24h"}
	s := newStudio(t, releasable(), build[1:]...)
	site := startWebsite(t, s.path("site"))
	first := Read(s.path("site/pack"), false)
	copies := 0
	for name := range first {
		if extension := filepath.Ext(name); extension != ".gz" && extension != ".br" {
			copies += site.checkFile(name, first)
		}
	}
	if copies < 2*len(Load(t, s.path("site/pack"))) {
		t.Errorf("only %d copies were sent", copies)
	}
	for _, name := range []string{".packcook.ledger", "assets/" + SHA256("")[:32] + ".bin"} {
		if got := site.get(name, nil); got.status != http.StatusNotFound || got.header.Get("Cache-Control") != "" {
			t.Errorf("%s: got %d %v", name, got.status, got.header)
		}
	}

	// nginx keeps whole seconds, and two releases are further apart than that.
	for _, suffix := range []string{"", ".gz", ".br"} {
		Check(os.Chtimes(s.path("site/pack/pack-index.json"+suffix), time.Time{}, time.Now().Add(-time.Hour)))
	}
	returning := map[string]string{"Accept-Encoding": "br"}
	returning["If-None-Match"] = site.get("pack-index.json", returning).header.Get("ETag")
	if got := site.get("pack-index.json", returning); got.status != http.StatusNotModified {
		t.Errorf("a returning player got %d for the same index", got.status)
	}

	s.edit(Files{"assets/a.png": PNG(8, 3)})
	s.passes(build...)
	second := Read(s.path("site/pack"), false)
	if got := site.get("pack-index.json", returning); got.content != second["pack-index.json.br"] {
		t.Errorf("a returning player got %d, and not the new index", got.status)
	}
	for name := range first {
		if strings.HasPrefix(name, "assets/") && site.get(name, nil).content != first[name] {
			t.Errorf("a player in mid-session has lost %s", name)
		}
	}
	s.passes("verify", "--catalog", site.url)
}
