package e2e

import (
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

var packcook string

func TestMain(m *testing.M) { WithCommand(m, &packcook) }
