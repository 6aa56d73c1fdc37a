package disk_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/packcook/packcook/internal/sys/disk"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestSaveKeepsTheModeAndTheLink(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	link := filepath.Join(dir, "link")
	Check(os.WriteFile(file, []byte("the old content"), 0o600))
	Check(os.Symlink("file", link))

	Check(disk.SaveBytes(link, []byte("new")))
	if got := string(Must(os.ReadFile(file))); got != "new" {
		t.Errorf("the file holds %q", got)
	}
	if mode := Must(os.Stat(file)).Mode(); mode != 0o600 {
		t.Errorf("its mode is %v", mode)
	}
	if Must(os.Lstat(link)).Mode().IsRegular() {
		t.Error("the link was replaced")
	}
}

func TestAFailedSaveLeavesTheOldFileAndNoOther(t *testing.T) {
	dir := t.TempDir()
	before := Files{"file": "old"}
	before.Write(dir)
	failure := errors.New("half way")
	err := disk.Save(filepath.Join(dir, "file"), func(w io.Writer) error {
		Must(io.WriteString(w, "ne"))
		return failure
	})
	if !errors.Is(err, failure) {
		t.Errorf("the error is %v", err)
	}
	Same(t, "the folder", Read(dir, true), before)
}

func TestOverlappingSavesDoNotMix(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "file")
	Check(disk.Save(name, func(w io.Writer) error {
		Must(io.WriteString(w, "the outer "))
		Check(disk.SaveBytes(name, []byte("an inner one, which is longer")))
		_, err := io.WriteString(w, "one")
		return err
	}))
	Same(t, "the folder", Read(dir, true), Files{"file": "the outer one"})
}
