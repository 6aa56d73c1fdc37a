package e2e

import (
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// packcook is the path of the command, which is built once for all the tests.
var packcook string

func TestMain(m *testing.M) { WithCommand(m, &packcook) }
