// Package version identifies the running program.
package version

import (
	"bytes"
	"encoding/hex"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/blake3"
)

const module = "github.com/packcook/packcook"

// tools/release sets these: the version, and a digest of this module's sources.
var stampedVersion, stampedSource string

// Only some systems link these, for parts of the C library that no cook calls. Leaving
// them out lets all the systems share a remote cache.
var systemModules = []string{"github.com/mattn/go-isatty", "github.com/ncruces/go-strftime"}

// Release returns the version that `go install` fetched or tools/release built,
// or "" for a build from a checkout or inside another program.
func Release() string {
	info, _ := debug.ReadBuildInfo()
	version, _ := released(info)
	return version
}

func released(info *debug.BuildInfo) (version, source string) {
	switch {
	case info == nil || info.Main.Path != module || info.Main.Replace != nil:
		return "", ""
	case info.Main.Sum != "":
		return info.Main.Version, info.Main.Sum
	default:
		return stampedVersion, stampedSource
	}
}

// releaseIdentity returns "" unless digests vouch for all the code. A version would not do: a tag
// can move, and a module that has packcook as a tool may link it with later dependencies.
func releaseIdentity(info *debug.BuildInfo) string {
	version, source := released(info)
	if source == "" {
		return ""
	}
	parts := []string{source, info.GoVersion}
	for _, dependency := range info.Deps {
		if dependency.Replace != nil || dependency.Sum == "" {
			return ""
		}
		if !slices.Contains(systemModules, dependency.Path) {
			parts = append(parts, dependency.Sum)
		}
	}
	digest := blake3.Sum256([]byte(strings.Join(parts, "\n")))
	return version + " " + hex.EncodeToString(digest[:16])
}

// Identity differs between any two programs that might cook differently. That of a release covers its
// sources, its dependencies and its Go version, and is the same on every platform. Any other is the build id.
var Identity = sync.OnceValues(func() (string, error) {
	info, _ := debug.ReadBuildInfo()
	if identity := releaseIdentity(info); identity != "" {
		return identity, nil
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
