package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A refusal is an answer whose `error` names what went wrong.
type refusal struct {
	status  int
	members object
}

func refuse(status int, code string, members object) *refusal {
	if members == nil {
		members = object{}
	}
	members["error"] = code
	return &refusal{status: status, members: members}
}

func sendJSON(w http.ResponseWriter, status int, text []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	w.WriteHeader(status)
	_, _ = w.Write(text) // An error means that the client is gone.
}

func isLocal(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// allowsHost refuses the names that another site could point at this machine. An address is no such name.
func (s *Server) allowsHost(header string) bool {
	host := strings.ToLower((&url.URL{Host: header}).Hostname())
	if _, err := netip.ParseAddr(host); err == nil || isLocal(host) {
		return true
	}
	return slices.ContainsFunc(s.Hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}

func (s *Server) allowsOrigin(origin, host string) bool {
	if page, err := url.Parse(origin); err == nil && (page.Host == host || isLocal(page.Hostname())) {
		return true
	}
	return slices.ContainsFunc(s.Origins, func(allowed string) bool {
		return strings.EqualFold(strings.TrimRight(allowed, "/"), origin)
	})
}

// guard admits the requests of this machine's own pages, and sends what a route refuses.
func (s *Server) guard(route func(http.ResponseWriter, *http.Request) *refusal) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w = patientWriter{ResponseWriter: w, patience: s.Patience}
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-site") // This covers a request with no Origin, as of an <img>.
		header.Set("Vary", "Origin")
		refused := s.admit(r)
		if origin := r.Header.Get("Origin"); refused == nil && origin != "" {
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Allow-Headers", "range, if-none-match, "+importMode)
			header.Set("Access-Control-Expose-Headers", "content-range, etag")
			if r.Method == http.MethodOptions {
				w.WriteHeader(http.StatusNoContent)
				return
			}
		}
		if refused == nil {
			refused = route(w, r)
		}
		if refused != nil {
			sendJSON(w, refused.status, marshal(refused.members))
		}
	}
}

// admit returns nil for a request that may reach the routes.
func (s *Server) admit(r *http.Request) *refusal {
	origin := r.Header.Get("Origin")
	switch {
	case !s.allowsHost(r.Host):
		return refuse(http.StatusForbidden, "host-not-allowed",
			object{"hint": "use localhost, or start the server with --allow-host"})
	case origin != "" && !s.allowsOrigin(origin, r.Host):
		return refuse(http.StatusForbidden, "origin-not-allowed",
			object{"hint": "open the page on localhost, or start the server with --allow-origin"})
	case r.ContentLength < 0 || r.ContentLength > maxBodyBytes:
		return refuse(http.StatusRequestEntityTooLarge, "request-body-refused", object{"hint": "no route takes a body"})
	default:
		return nil
	}
}

// A patientWriter cuts off a client that stops reading, however long a steady download or a cook may take.
type patientWriter struct {
	http.ResponseWriter
	patience time.Duration
}

func (w patientWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w patientWriter) wait() {
	// An error means that the connection has closed, which fails the write too.
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.patience))
}

func (w patientWriter) WriteHeader(status int) {
	w.wait()
	w.ResponseWriter.WriteHeader(status)
}

func (w patientWriter) Write(data []byte) (written int, err error) {
	for chunk := range slices.Chunk(data, 256<<10) {
		w.wait()
		count, err := w.ResponseWriter.Write(chunk)
		written += count
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
