package remote

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/testkit/cacheserver"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func serveHTTP(t *testing.T, handler http.HandlerFunc) *rig {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &rig{t: t, Options: Options{URL: server.URL, Timeout: DefaultTimeout * 10}}
}

// A missWriter gives a miss another status.
type missWriter struct {
	http.ResponseWriter
	miss int
}

func (w missWriter) WriteHeader(status int) {
	if status == http.StatusNotFound {
		status = w.miss
	}
	w.ResponseWriter.WriteHeader(status)
}

func TestOtherAnswersForAMiss(t *testing.T) {
	for _, miss := range []int{http.StatusNoContent, http.StatusForbidden} {
		store := cacheserver.New()
		c := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
			store.ServeHTTP(missWriter{ResponseWriter: w, miss: miss}, r)
		}).open()
		entry := entryOf("a", noise(9000, 1))
		wantKind(t, fetch(t.Context(), c, entry), ddc.ErrNotFound)
		if doubted := c.Doubt() != nil; doubted != (miss == http.StatusForbidden) {
			t.Errorf("with only %d so far, the doubt is %v", miss, c.Doubt())
		}
		Check(c.Put(t.Context(), entry))
		Check(fetch(t.Context(), c, entry))
		Check(c.Doubt())
	}
}

func TestAResetIsTriedAgain(t *testing.T) {
	store := cacheserver.New()
	var requests atomic.Int32
	c := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1)%3 == 1 {
			panic(http.ErrAbortHandler)
		}
		store.ServeHTTP(w, r)
	}).open()
	entry := entryOf("a", noise(2<<20, 1))
	Check(c.Put(t.Context(), entry))
	Check(fetch(t.Context(), c, entry))
}

func TestARedirectTakesNoCredentialElsewhere(t *testing.T) {
	elsewhere := serveHTTP(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	r := serveHTTP(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
	})
	r.Access = []config.RemoteAccess{{Headers: []string{"x-key=secret"}}}
	wantKind(t, fetch(t.Context(), r.open(), entryOf("a")), ErrRefused)
}
