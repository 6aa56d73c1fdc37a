package js

import "testing"

// Windows allows 32,767 characters on a command line, and quoting adds some to those of the program.
func TestNodesProgramsFitOnACommandLine(t *testing.T) {
	for name, program := range map[string]string{"the bridge": Bridge(), "the runner": Runner()} {
		if len(program) > 28_000 {
			t.Errorf("%s has %d bytes", name, len(program))
		}
	}
}
