package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/zeebo/blake3"

	"github.com/packcook/packcook/internal/sys/disk"
	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/internal/sys/stamp"
)

// digestOf hashes the parts of an answer.
func digestOf(parts ...any) Digest { return blake3.Sum256(fmt.Appendf(nil, "%#v", parts)) }

// isAbsence reports whether an error says that nothing has a name, as when one of its folders is a file.
func isAbsence(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (v *View) askProcess(question Question) Digest {
	value, isSet := os.LookupEnv(question.Name)
	switch {
	case question.Ask == Place:
		return digestOf(v.project.Dir)
	case question.Ask == System:
		return digestOf(runtime.GOOS, runtime.GOARCH)
	case question.Ask == Variables:
		return digestOf(variableNames())
	case !isSet:
		return Digest{}
	case question.Ask == Defined:
		return digestOf(question.Name)
	default:
		return digestOf(question.Name, value)
	}
}

func variableNames() []string {
	names := os.Environ()
	for i, setting := range names {
		names[i], _, _ = strings.Cut(setting, "=")
	}
	slices.Sort(names)
	return names
}

func (v *View) askFile(question Question) (Digest, error) {
	name := v.name(question.Name)
	if question.Ask == Symlink {
		if target, err := os.Readlink(name); err == nil {
			return digestOf("link", target), nil
		}
	}
	info, err := os.Stat(name)
	if err != nil {
		return Digest{}, err
	}
	switch question.Ask {
	case Size:
		return digestOf(info.Mode().Type(), info.Size()), nil
	case Status:
		file, _ := stamp.Of(name) // A folder has none.
		return digestOf(info.Mode(), info.Size(), info.ModTime().UnixNano(), file), nil
	case Target:
		return v.target(name, info)
	case Listing:
		if info.IsDir() {
			return listing(name)
		}
	case Content, Bytes, Package:
		if !info.IsDir() {
			return v.content(question, info)
		}
	}
	// Whoever reads a folder or lists a file gets an error, which follows from the type alone.
	return digestOf(info.Mode().Type()), nil
}

// target is relative to the project, so that two checkouts agree.
func (v *View) target(name string, info fs.FileInfo) (Digest, error) {
	resolved, err := paths.Resolve(name)
	if relative, relErr := filepath.Rel(v.project.Dir, resolved); relErr == nil {
		resolved = relative
	}
	return digestOf(info.Mode().Type(), filepath.ToSlash(resolved)), err
}

func listing(folder string) (Digest, error) {
	entries, err := os.ReadDir(folder)
	parts := make([]any, 0, 2*len(entries))
	for _, entry := range entries {
		parts = append(parts, entry.Name(), paths.TypeOf(folder, entry))
	}
	return digestOf(parts...), err
}

func (v *View) content(question Question, info fs.FileInfo) (Digest, error) {
	if !paths.IsFile(info) {
		return Digest{}, stamp.ErrNotRegular // A pipe or a device may say something new at each read.
	}
	name := v.name(question.Name)
	differsFromContent := question.Ask == Bytes && v.project.IsText(name)
	switch {
	case question.Ask == Package:
		return resolvingFields(name)
	case differsFromContent || filepath.IsAbs(question.Name):
		return storedBytes(name)
	default:
		return v.project.Content(question.Name)
	}
}

func storedBytes(name string) (digest Digest, err error) {
	file, err := disk.OpenToRead(name)
	if err != nil {
		return digest, err
	}
	defer file.Close()
	hash := blake3.New()
	_, err = io.Copy(hash, file)
	hash.Sum(digest[:0])
	return digest, err
}

// resolvingFields leaves out the rest of a package.json, so that a game's new version or script cooks nothing.
func resolvingFields(name string) (Digest, error) {
	text, err := disk.ReadFile(name)
	if err != nil {
		return Digest{}, err
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(text, &fields) != nil {
		return digestOf(text), nil
	}
	// Marshal drops white space and keeps the order of the conditions in `exports`, which matters.
	kept, err := json.Marshal([]json.RawMessage{
		fields["name"], fields["type"], fields["main"], fields["exports"], fields["imports"],
	})
	return digestOf(kept), err
}
