package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A workspace is the folder that holds the programs, the projects and the outputs.
type workspace string

func (w workspace) path(names ...string) string {
	return filepath.Join(append([]string{string(w)}, names...)...)
}

// scratch names a file in the folder that is emptied before each run.
func (w workspace) scratch(names ...string) string {
	return w.path(append([]string{"scratch"}, names...)...)
}

// command returns a run of one of the programs that compile has built.
func (w workspace) command(program string, args ...string) *exec.Cmd {
	return exec.Command(w.path("bin", program), args...)
}

func (w workspace) compile() error {
	args := []string{"build", "-o", w.path("bin") + "/"}
	for _, program := range []string{"tools/packcook", "bench/gen", "bench/yardstick", "bench/copier", "bench/host"} {
		args = append(args, "github.com/packcook/packcook/"+program)
	}
	_, err := measure(exec.Command("go", args...))
	return err
}

// project generates a project once, and returns its folder. Only scenes differ between the targets.
func (w workspace) project(name, target string) (string, error) {
	keyed := slices.Contains([]string{"packs", "many", "pack"}, name) && target == "current"
	dir := w.path(fmt.Sprintf("%s-%d-%d-%t", name, *count, *seed, keyed))
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return dir, err
	}
	if name == "sample" {
		return dir, os.CopyFS(filepath.Join(dir, "assets"), os.DirFS("assets"))
	}
	partial := dir + ".partial" // An interrupted bench must not leave half a project for the next.
	generate := w.command("gen", "-case", name, "-n", strconv.Itoa(*count), "-seed", strconv.Itoa(*seed),
		"-keyed="+strconv.FormatBool(keyed), partial)
	if _, err := measure(generate); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

// installed returns the folder that tools/install prints.
func installed(name string) (string, error) {
	folder, err := exec.Command("tools/install", name).Output()
	if err != nil {
		return "", fmt.Errorf("installing %s, which works only from the root of the checkout: %w", name, err)
	}
	return strings.TrimSpace(string(folder)), nil
}
