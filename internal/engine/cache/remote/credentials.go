package remote

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jdx/go-netrc"
)

// authorization returns the header for a server, or "". Credentials that were not given in the URL itself go only
// where nobody else can read them.
func authorization(server *url.URL) (string, error) {
	if server.User != nil {
		password, _ := server.User.Password()
		return basic(server.User.Username(), password), nil
	}
	if !isPrivate(server) {
		return "", nil
	}
	if token := variable("PACKCOOK_REMOTE_TOKEN"); token != "" {
		return "Bearer " + token, nil
	}
	if user := variable("PACKCOOK_REMOTE_USER"); user != "" {
		return basic(user, variable("PACKCOOK_REMOTE_PASSWORD")), nil
	}
	return fromNetrc(server.Hostname())
}

// isPrivate reports whether requests to a server are encrypted, or stay on this machine.
func isPrivate(server *url.URL) bool {
	address, _ := netip.ParseAddr(server.Hostname()) // A name gives the zero address, which is no loopback.
	return server.Scheme == "https" || server.Hostname() == "localhost" || address.IsLoopback()
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// fromNetrc ignores a default entry, which was not written with this server in mind.
func fromNetrc(host string) (string, error) {
	home, _ := os.UserHomeDir()
	name := cmp.Or(os.Getenv("NETRC"), filepath.Join(home, ".netrc"))
	file, err := netrc.Parse(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		// The parser's own words could quote a password.
		return "", fmt.Errorf("the remote cache's credentials cannot be read from %s", name)
	}
	machine := file.Machine(host)
	if machine == nil || machine.IsDefault {
		return "", nil
	}
	return basic(machine.Get("login"), machine.Get("password")), nil
}
