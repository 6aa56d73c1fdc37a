package main

import (
	"reflect"
	"testing"

	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/testkit/fixture"
)

func TestRemoteFlagsFollowTheProjectsSettings(t *testing.T) {
	dir := t.TempDir()
	const own = `{"remoteCache": "grpcs://own", "remoteHeaders": {"a": "b"}, "credentialHelper": "login"}`
	fixture.Files{"packcook.json": own}.Write(dir)
	settingsWith := func(args ...string) config.Config {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		shared := defineProjectFlag(flags)
		defineCookFlags(shared, flags)
		fixture.Check(flags.Parse(append(args, "--project", dir)))
		settings, _ := shared.settings(nil)
		return settings
	}
	if !settingsWith().RemoteFromProject || settingsWith("--remote-cache", "grpcs://own").RemoteFromProject {
		t.Error("only a server that no flag names is the project's")
	}
	got := settingsWith("--remote-header", "c=d,e", "--credential-helper", "*.x=tools/a=b", "--credential-helper", "./a=b")
	want := []config.RemoteAccess{
		{Server: "grpcs://own", Headers: []string{"a=b"}, CredentialHelper: "login"},
		{Headers: []string{"c=d,e"}},
		{Server: "*.x", CredentialHelper: "tools/a=b"},
		{CredentialHelper: "./a=b"},
	}
	if !reflect.DeepEqual(got.RemoteAccess, want) {
		t.Errorf("got %+v", got.RemoteAccess)
	}
}

func TestTheSummaryOfTraffic(t *testing.T) {
	got := trafficText(3, &cook.Traffic{FetchedBytes: 2_500_000, Sent: 1, SentBytes: 900, Unanswered: 2, Unsent: 1})
	if got != "Remote cache: fetched 3 (2.5 MB), sent 1 (900 B), gave up on 2 look-ups and 1 upload." {
		t.Error(got)
	}
}
