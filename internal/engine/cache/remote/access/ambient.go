package access

// This file finds the credentials that lie about on a machine, in its variables and its .netrc.

import (
	"encoding/base64"
	"net/netip"
	"os"
	"strings"
)

const authorization = "Authorization"

// addAmbient adds the credentials of the machine that the server may have. Those that were given hold over them.
// hasOthers says that some were given.
func (c *Credentials) addAmbient(server Server, hasOthers bool) error {
	objection := server.objectionToUnaddressed()
	if fromVariables := headersOfVariables(); len(fromVariables) > 0 {
		if err := c.addUnless(objection, fromVariables...); err != nil {
			return err
		}
		hasOthers = hasOthers || objection == ""
	}
	if c.fixed.Get(authorization) != "" {
		return nil
	}
	entry, err := findInNetrc(server.URL.Hostname())
	if err != nil || entry == nil || entry.isDefault && hasOthers {
		return err
	}
	if !entry.isDefault {
		objection = server.objectionToPlainText()
	}
	return c.addUnless(objection, authorization+"="+basic(entry.login, entry.password))
}

// addUnless adds the headers that are not set yet, unless there is an objection to sending them.
func (c *Credentials) addUnless(objection string, written ...string) error {
	if objection != "" {
		c.Withheld = objection
		return nil
	}
	found := map[string][]string{}
	err := addHeaders(found, written)
	for name, values := range found {
		if c.fixed[name] == nil {
			c.fixed[name] = values
		}
	}
	return err
}

func headersOfVariables() (written []string) {
	if user := variable("PACKCOOK_REMOTE_USER"); user != "" {
		written = append(written, authorization+"="+basic(user, variable("PACKCOOK_REMOTE_PASSWORD")))
	}
	if token := variable("PACKCOOK_REMOTE_TOKEN"); token != "" {
		written = append(written, authorization+"=Bearer "+token)
	}
	for line := range strings.Lines(variable("PACKCOOK_REMOTE_HEADER")) {
		if strings.TrimSpace(line) != "" {
			written = append(written, line)
		}
	}
	return written
}

// objectionToUnaddressed says why the server may not have a secret that names no host, or returns "".
func (s Server) objectionToUnaddressed() string {
	intended := variable("PACKCOOK_REMOTE_HOST")
	switch {
	case !covers(intended, s.URL):
		return "PACKCOOK_REMOTE_HOST names another host"
	case intended == "" && s.FromProject && !s.isLocal():
		return "only packcook.json names this server; set PACKCOOK_REMOTE_HOST=" + s.URL.Hostname() + " to trust it"
	default:
		return s.objectionToPlainText()
	}
}

func (s Server) objectionToPlainText() string {
	if s.Encrypted() || s.isLocal() {
		return ""
	}
	return "the connection is not encrypted; use https or grpcs"
}

func (s Server) isLocal() bool {
	address, _ := netip.ParseAddr(s.URL.Hostname()) // A name gives the zero address, which is no loopback.
	return s.URL.Hostname() == "localhost" || address.IsLoopback()
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}
