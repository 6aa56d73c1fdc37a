// Package access finds the credentials for a remote cache: headers, a credential helper, a .netrc and certificates.
//
// A secret goes only where its owner meant it to. One that was given for this server, or for this run, is always sent.
// One that merely lies about on the machine is sent only where nobody else can read it, and never to a server that
// only a project's checked-in settings have named. No error of this package holds a secret.
package access

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/packcook/packcook/cook/config"
)

// A Server is the one that credentials are wanted for.
type Server struct {
	// URL may have a user and a password.
	URL *url.URL
	// FromProject says that only the project's settings name it.
	FromProject bool
	// Project is the folder in which a credential helper runs.
	Project string
}

// Encrypted reports whether the server is reached through TLS.
func (s Server) Encrypted() bool { return s.URL.Scheme == "https" || s.URL.Scheme == "grpcs" }

// Credentials are those for one server. They are safe for concurrent use.
type Credentials struct {
	// TLS is nil for a server that is not encrypted.
	TLS *tls.Config
	// Withheld says why some credentials of this machine are not sent, or is "".
	Withheld string

	fixed  http.Header
	helper *helper
}

// Open reads the files and variables that hold a server's credentials. It runs no helper yet.
func Open(server Server, given []config.RemoteAccess) (*Credentials, error) {
	chosen := choose(server.URL, given)
	c := &Credentials{fixed: http.Header{}}
	var err error
	if c.TLS, err = loadTLS(server, chosen); err != nil {
		return nil, err
	}
	if err := addHeaders(c.fixed, chosen.Headers); err != nil {
		return nil, err
	}
	if user := server.URL.User; user != nil && c.fixed.Get(authorization) == "" {
		password, _ := user.Password()
		c.fixed.Set(authorization, basic(user.Username(), password))
	}
	if chosen.CredentialHelper != "" {
		c.helper = newHelper(chosen.CredentialHelper, server)
	}
	hasOthers := len(c.fixed) > 0 || c.helper != nil || chosen.ClientCertificate != ""
	if err := c.addAmbient(server, hasOthers); err != nil {
		return nil, err
	}
	return c, nil
}

// choose joins the settings that are for a server. Of two that set one thing, the later holds.
func choose(server *url.URL, given []config.RemoteAccess) (chosen config.RemoteAccess) {
	for _, one := range given {
		if !covers(one.Server, server) {
			continue
		}
		chosen.Headers = append(chosen.Headers, one.Headers...)
		chosen.CredentialHelper = cmp.Or(one.CredentialHelper, chosen.CredentialHelper)
		chosen.Authority = cmp.Or(one.Authority, chosen.Authority)
		chosen.ClientCertificate = cmp.Or(one.ClientCertificate, chosen.ClientCertificate)
		chosen.ClientKey = cmp.Or(one.ClientKey, chosen.ClientKey)
	}
	return chosen
}

// covers reports whether a scope, as config.RemoteAccess.Server describes it, includes a server.
func covers(scope string, server *url.URL) bool {
	scope = strings.ToLower(strings.TrimSpace(scope))
	host := strings.ToLower(server.Hostname())
	if strings.Contains(scope, "://") {
		named, err := url.Parse(scope)
		return err == nil && named.Scheme == server.Scheme && named.Hostname() == host && named.Port() == server.Port()
	}
	if domain, isWildcard := strings.CutPrefix(scope, "*."); isWildcard {
		return host == domain || strings.HasSuffix(host, "."+domain)
	}
	return scope == "" || scope == host
}

// addHeaders sets headers that are written as NAME=VALUE, or as NAME: VALUE.
func addHeaders(headers http.Header, written []string) error {
	for _, text := range written {
		end := strings.IndexAny(text, "=:")
		if end < 0 {
			return errors.New("a header for the remote cache must be written as NAME=VALUE")
		}
		name, value := strings.TrimSpace(text[:end]), strings.TrimSpace(text[end+1:])
		if !isHeader(name, value) {
			return errors.New("a header for the remote cache has a character that no header may have")
		}
		headers.Set(name, value)
	}
	return nil
}

func isHeader(name, value string) bool {
	return httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value)
}

// Headers returns those for the next request, which the caller may change. It may run the credential helper.
func (c *Credentials) Headers(ctx context.Context) (http.Header, error) {
	headers := c.fixed.Clone()
	if c.helper == nil {
		return headers, nil
	}
	helped, err := c.helper.headers(ctx)
	maps.Copy(headers, helped)
	return headers, err
}

// Renew is told that the server has rejected headers which were asked for at some time. It reports whether the next
// ones may be others.
func (c *Credentials) Renew(asked time.Time) bool {
	if c.helper == nil {
		return false
	}
	c.helper.expire(asked)
	return true
}

// readText returns a file as UTF-8, however an editor has saved it.
func readText(name string) ([]byte, error) {
	if strings.Contains(name, "-----BEGIN") {
		return nil, errors.New("a certificate or key for the remote cache must be the name of a file, not its content")
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("the remote cache's credentials cannot be read: %w", err)
	}
	return decodeText(data)
}

func decodeText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}
