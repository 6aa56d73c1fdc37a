// Package wine runs Windows programs under Debian's Wine, for the tests.
//
// A Machine has a prefix and a server of its own, and both end with the test. It starts no Windows service and has no
// display. C: is in the prefix, Z: is the root of the real disk, and D: is an empty folder.
package wine

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

// A Machine is a running Wine. Start its programs one at a time: of two that the loader starts at once, one may wait
// five minutes for the boot that is left out here. Programs that Windows programs start are free of that.
type Machine struct {
	// Loader is the program that runs a Windows program, given its name and its arguments.
	Loader string
	// Environment has the variables that the loader needs.
	Environment []string
}

// Start returns a new machine. It skips a short test.
func Start(t *testing.T) Machine {
	installation := fixture.Installed(t, "wine")
	prefix := t.TempDir()
	fill(prefix, filepath.Join(installation, "lib/x86_64-linux-gnu/wine/x86_64-windows"))
	server := filepath.Join(installation, "lib/wine/wineserver64")
	loader := filepath.Join(installation, "lib/wine/wine64")
	m := Machine{Loader: loader, Environment: []string{
		"WINEPREFIX=" + prefix, "WINESERVER=" + server, "WINELOADER=" + loader, "WINEDEBUG=-all",
		"WINEDLLOVERRIDES=wineboot.exe=", "DISPLAY=", "LC_ALL=C.UTF-8",
		`LOCALAPPDATA=C:\local`, `USERPROFILE=C:\home`,
	}}
	// The server goes into the background. Its streams are not pipes, which it would hold open.
	control := func(flag string) error {
		command := exec.Command(server, flag)
		command.Env = slices.Concat(os.Environ(), m.Environment)
		return command.Run()
	}
	// If the test is killed, the server ends by itself this many seconds after its last program.
	fixture.Check(control("--persistent=300"))
	t.Cleanup(func() {
		_ = control("--kill") // It may have ended. This ends only the programs of its prefix.
		fixture.Check(control("--wait"))
	})
	// Of all that a boot would put in the registry, programs need a source of random numbers and a recent Windows.
	m.run(t, "regsvr32", "/s", "rsaenh.dll")
	m.run(t, "reg", "add", `HKCU\Software\Wine`, "/v", "Version", "/d", "win10", "/f")
	return m
}

func (m Machine) run(t *testing.T, program string, args ...string) {
	command := append(m.Command(program), args...)
	fixture.Run(t, "", command[0], command[1:]...)
}

// Command returns the start of a command line that runs a Windows program.
func (m Machine) Command(program string) []string {
	return slices.Concat([]string{"env"}, m.Environment, []string{m.Loader, program})
}

// fill makes a prefix from links to Wine's libraries. wineboot would copy 700 MB, and start services.
func fill(prefix, libraries string) {
	for _, folder := range []string{"dosdevices", "drive_c/home", "drive_d"} {
		fixture.Check(os.MkdirAll(filepath.Join(prefix, folder), 0o777))
	}
	for drive, folder := range map[string]string{"c:": "../drive_c", "d:": "../drive_d", "z:": "/"} {
		fixture.Check(os.Symlink(folder, filepath.Join(prefix, "dosdevices", drive)))
	}
	system := filepath.Join(prefix, "drive_c/windows/system32")
	// Go takes its random numbers from a library that Wine 8 lacks.
	fixture.Files{"bcryptprimitives.dll": forwarder("ProcessPrng", "advapi32.SystemFunction036")}.Write(system)
	for _, library := range fixture.Must(os.ReadDir(libraries)) {
		if library.Name() != "bcryptprimitives.dll" {
			fixture.Check(os.Symlink(filepath.Join(libraries, library.Name()), filepath.Join(system, library.Name())))
		}
	}
}
