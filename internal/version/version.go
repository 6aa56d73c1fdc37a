// Package version identifies the running program.
package version

import (
	"bytes"
	"encoding/hex"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/zeebo/blake3"
)

const module = "github.com/packcook/packcook"

// Release returns the version that `go install` fetched, or "" for a build from a checkout or inside another program.
func Release() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == module && info.Main.Sum != "" {
		return info.Main.Version
	}
	return ""
}

// Identity differs between any two programs that might cook differently. It is
// the release and its Go version, whose decoders it holds, or else the build id.
var Identity = sync.OnceValues(func() (string, error) {
	if release := Release(); release != "" {
		return release + " " + runtime.Version(), nil
	}
	name, err := os.Executable()
	if err != nil {
		return "", err
	}
	executable, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer executable.Close()
	head := make([]byte, 32<<10) // the linker puts the build id within this much
	n, _ := io.ReadFull(executable, head)
	hash := blake3.New()
	_, _ = hash.Write(head[:n])
	if !hasBuildID(head[:n]) {
		_, err = io.Copy(hash, executable)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
})

// hasBuildID looks for an id of full length; reproducible builds blank it or shorten it.
func hasBuildID(head []byte) bool {
	const idLength = 83
	_, quoted, _ := bytes.Cut(head, []byte("\xff Go build ID: \""))
	return bytes.Contains(head, []byte{idLength, 0, 0, 0, 4, 0, 0, 0, 'G', 'o', 0, 0}) || bytes.IndexByte(quoted, '"') == idLength
}
