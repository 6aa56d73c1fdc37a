// Package version identifies the running program.
//
// [Release] is for people. [Identity] goes into every cache key, so it must differ between any two programs that might
// cook differently, and should be equal for one release on every platform, so that they share a remote cache.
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

// The linker sets these for tools/release. They are the version, and a digest of this module's sources.
var stampedVersion, stampedSource string

// systemModules are linked only on some systems, for parts of the C library that no cook calls. Leaving them out of the
// identity lets all the systems share a remote cache.
var systemModules = []string{"github.com/mattn/go-isatty", "github.com/ncruces/go-strftime"}

// Release returns the version that `go install` fetched or tools/release built. It is "" for a build from a checkout,
// and inside another program.
func Release() string {
	info, _ := debug.ReadBuildInfo()
	version, _ := released(info)
	return version
}

// released returns the version of a release and the digest of its sources, or nothing for any other build.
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

// Identity returns the identity of the program. That of a release covers its sources, its dependencies and its Go
// version. That of any other build comes from its executable.
var Identity = sync.OnceValues(func() (string, error) {
	info, _ := debug.ReadBuildInfo()
	if identity := releaseIdentity(info); identity != "" {
		return identity, nil
	}
	return executableIdentity()
})

// executableIdentity hashes the start of the executable if that has the build id, and otherwise the whole file.
func executableIdentity() (string, error) {
	name, err := os.Executable()
	if err != nil {
		return "", err
	}
	executable, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer executable.Close()
	const headBytes = 32 << 10 // The linker puts the build id within this much.
	head := make([]byte, headBytes)
	count, _ := io.ReadFull(executable, head) // A short read finds no id, and the copy below then meets any error.
	head = head[:count]
	hash := blake3.New()
	_, _ = hash.Write(head)
	if !hasBuildID(head) {
		_, err = io.Copy(hash, executable)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16]), err
}

// hasBuildID looks for an id of full length, since reproducible builds blank it or shorten it. An ELF file has it in a
// note, and other formats have it in quotes.
func hasBuildID(head []byte) bool {
	const idLength = 83
	elfNote := []byte{idLength, 0, 0, 0, 4, 0, 0, 0, 'G', 'o', 0, 0}
	_, quoted, _ := bytes.Cut(head, []byte("\xff Go build ID: \""))
	return bytes.Contains(head, elfNote) || bytes.IndexByte(quoted, '"') == idLength
}
