package remote

import (
	"cmp"
	"encoding/base64"
	"errors"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jdx/go-netrc"
)

func basic(user, password string) string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}

// authorization returns the header for a server. Credentials that were not given
// in the URL itself go only where nobody else can read them.
func authorization(server *url.URL) (string, error) {
	if server.User != nil {
		password, _ := server.User.Password()
		return basic(server.User.Username(), password), nil
	}
	address, _ := netip.ParseAddr(server.Hostname())
	if server.Scheme != "https" && server.Hostname() != "localhost" && !address.IsLoopback() {
		return "", nil
	}
	variable := func(name string) string { return strings.TrimSpace(os.Getenv("PACKCOOK_REMOTE_" + name)) }
	if token := variable("TOKEN"); token != "" {
		return "Bearer " + token, nil
	} else if user := variable("USER"); user != "" {
		return basic(user, variable("PASSWORD")), nil
	}
	home, _ := os.UserHomeDir()
	file, err := netrc.Parse(cmp.Or(os.Getenv("NETRC"), filepath.Join(home, ".netrc")))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", errors.New("a .netrc that cannot be read") // the parser's words could quote a password
	}
	if machine := file.Machine(server.Hostname()); machine != nil && !machine.IsDefault {
		return basic(machine.Get("login"), machine.Get("password")), nil
	}
	return "", nil
}
