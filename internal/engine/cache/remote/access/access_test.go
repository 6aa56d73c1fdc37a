package access

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/packcook/packcook/cook/config"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// machine gives the test just these variables, and a .netrc with this text.
func machine(t *testing.T, netrc string, variables map[string]string) {
	for _, name := range []string{"TOKEN", "USER", "PASSWORD", "HEADER", "HOST"} {
		t.Setenv("PACKCOOK_REMOTE_"+name, variables[name])
	}
	name := filepath.Join(t.TempDir(), "netrc")
	Check(os.WriteFile(name, []byte(netrc), 0o600))
	t.Setenv("NETRC", name)
}

// sent makes no connection, so the hosts of these tests are never reached.
func sent(t *testing.T, server string, fromProject bool, given ...config.RemoteAccess) string {
	c := Must(Open(Server{URL: Must(url.Parse(server)), FromProject: fromProject}, given))
	return strings.TrimPrefix(fmt.Sprint(Must(c.Headers(t.Context()))), "map")
}

func login(user, password string) string { return "[Authorization:[" + basic(user, password) + "]]" }

func TestWhoGetsASecretThatNamesNoHost(t *testing.T) {
	for _, c := range []struct {
		server, host string
		fromProject  bool
		gets         bool
	}{
		{server: "https://cache.example", gets: true},
		{server: "grpcs://cache.example", gets: true},
		{server: "http://localhost:1", fromProject: true, gets: true},
		{server: "grpc://[::1]", gets: true},
		{server: "http://cache.example"},
		{server: "grpc://cache.example", host: "cache.example"},
		{server: "https://cache.example", fromProject: true},
		{server: "https://Cache.example", fromProject: true, host: "cache.example", gets: true},
		{server: "https://cache.example", host: "*.example", gets: true},
		{server: "https://cache.example", host: "*.he.example"},
		{server: "https://cache.example.other", host: "cache.example"},
	} {
		for _, source := range []struct{ netrc, variable, value, want string }{
			{variable: "TOKEN", value: "secret\n", want: "[Authorization:[Bearer secret]]"},
			{variable: "USER", value: "me", want: login("me", "")},
			{variable: "HEADER", value: "a=secret\r\n\r\nb: two", want: "[A:[secret] B:[two]]"},
			{netrc: "default login me password secret", want: login("me", "secret")},
		} {
			machine(t, source.netrc, map[string]string{source.variable: source.value, "HOST": c.host})
			if got := sent(t, c.server, c.fromProject); c.gets && got != source.want || !c.gets && got != "[]" {
				t.Errorf("%+v got %s", c, got)
			}
		}
	}
}

func TestAProjectsAccessIsForItsOwnServer(t *testing.T) {
	machine(t, "default login me password secret", nil)
	own := config.RemoteAccess{Server: "grpcs://cache.example/game", Headers: []string{"key=own"}}
	team := config.RemoteAccess{Headers: []string{"team=a"}}
	for server, want := range map[string]string{
		"grpcs://cache.example/other": "[Key:[own] Team:[a]]",
		"grpc://cache.example":        "[Team:[a]]",
		"grpcs://cache.example:8":     "[Team:[a]]",
		"grpcs://other.example":       "[Team:[a]]",
	} {
		if got := sent(t, server, false, own, team); got != want {
			t.Errorf("%s got %s", server, got)
		}
	}
}

func TestNetrcAsPeopleWriteIt(t *testing.T) {
	for text, password := range map[string]string{
		`machine h login me password "two words"`:                                   "two words",
		`machine h login "me" password "a\"b\\c"`:                                   `a"b\c`,
		`machine h login me password #1\x`:                                          `#1\x`,
		"\ufeff# machine h password no\r\nmachine H\r\n\tlogin me\r\n\tpassword p":  "p",
		"default login no password no\nmachine h login me password p":               "p",
		"machine a password default\nmachine h login me password p\n":               "p",
		"macdef init\nmachine h password no\n\nmachine h password machine login me": "machine",
		"machine h login me password \"p\nmachine b login you password other":       "p",
	} {
		machine(t, text, nil)
		if got := sent(t, "https://h", true); got != login("me", password) {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestNoErrorHoldsASecret(t *testing.T) {
	machine(t, "", nil)
	dir := t.TempDir()
	key := filepath.Join(dir, "key.pem")
	Check(os.WriteFile(key, []byte("secret"), 0o600))
	for want, given := range map[string]config.RemoteAccess{
		"NAME=VALUE":        {Headers: []string{"secret"}},
		"no header may":     {Headers: []string{"a=secret\nb"}},
		"no certificate in": {Authority: key},
		"unencrypted key":   {ClientCertificate: key},
		"not its content":   {ClientCertificate: "-----BEGIN secret"},
		"no client cert":    {ClientKey: key},
		"credential helper": {CredentialHelper: filepath.Join(dir, "absent")},
	} {
		c, err := Open(Server{URL: &url.URL{Scheme: "grpcs", Host: "h"}}, []config.RemoteAccess{given})
		if err == nil {
			_, err = c.Headers(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	for _, printed := range []string{"secret", `{"headers": {"a": "secret"}}`, `{"headers": {"a": ["secret\n"]}}`} {
		if _, _, err := parseAnswer([]byte(printed)); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", printed, err)
		}
	}
}

func TestWhatAHelperIsAskedAndMayAnswer(t *testing.T) {
	h := newHelper("%workspace%/login", Server{URL: Must(url.Parse("grpcs://me:secret@h:1/game")), Project: "/p"})
	if h.program != "/p/login" || h.uri != "https://h:1/game" {
		t.Errorf("it would ask %s for %s", h.program, h.uri)
	}
	const answer = `{"headers": {"a": ["1", "2"]}, "expires": "2030-01-01T01:00:00+01:00"}`
	headers, expires, err := parseAnswer([]byte("\ufeff" + answer))
	if err != nil || len(headers["A"]) != 2 || !expires.Equal(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)) {
		t.Errorf("got %v until %s, and %v", headers, expires, err)
	}
}

// FuzzNetrc checks that nothing in one machine's lines makes its login take in a later line.
func FuzzNetrc(f *testing.F) {
	f.Add("machine a login \"b\\\" password c\nmacdef x\n\n# y\ndefault")
	f.Fuzz(func(t *testing.T, text string) {
		for _, entry := range parseNetrc(text + "\nmachine \x00\x01 login u password \x00\x02") {
			if len(entry.password) > 2 && strings.HasSuffix(entry.password, "\x00\x02") && !strings.Contains(text, "\x02") {
				t.Errorf("%q took in another password", entry.machine)
			}
		}
	})
}
