package server_test

import (
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// No request crashes a handler, or gets a file that is not published or a path of the host.
func FuzzRoutes(f *testing.F) {
	const secret = "not for the browser"
	files := starter()
	files["assets/secret.txt"] = secret
	g := newGame(f, files, onDemand)
	rows := g.catalog("authoritative")
	body := rows[GUID(3)]["packageUrl"].(string)
	for _, seed := range []string{
		"/", g.binding.CatalogURL, body, rows[GUID(1)]["packageUrl"].(string), path.Dir(body) + "/../secret.txt",
		g.route("import/" + GUID(2)), g.route("asset/__pack/lookup/" + GUID(1)), g.route("inspector/data.json"),
	} {
		f.Add(seed, false, "bytes=1-2")
		f.Add(seed, true, "")
	}
	f.Fuzz(func(t *testing.T, target string, post bool, ranges string) {
		if _, err := url.ParseRequestURI(target); err != nil || target[0] != '/' || strings.HasPrefix(target, "//") ||
			strings.Contains(target, " ") ||
			strings.Contains(target, "/events") {
			return // the client would refuse it, or the answer never ends
		}
		request := Must(http.NewRequest(map[bool]string{false: "GET", true: "POST"}[post], g.url, nil))
		request.URL.Opaque = target
		request.Header.Set("Range", strings.Map(func(r rune) rune { return min(max(r, ' '), '~') }, ranges))
		response, err := client.Transport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		if err != nil || response.StatusCode >= 500 || strings.Contains(string(text), secret) ||
			strings.Contains(string(text), g.dir) {
			t.Errorf("%s, %v: %.500s", response.Status, err, text)
		}
	})
}
