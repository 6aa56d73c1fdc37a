package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

var profiles = pflag.StringSlice("profile", []string{"none", "web", "mobile"}, "the profiles of the art case")

// benchmarkArt gives a table for each folder of real art.
func (w workspace) benchmarkArt() error {
	if len(*art) == 0 {
		return errNoArt
	}
	for _, folder := range *art {
		project, err := w.importArt(folder)
		if err != nil {
			return err
		}
		contenders, err := w.artContenders(project)
		if err != nil {
			return err
		}
		if err := w.race(filepath.Base(folder), contenders); err != nil {
			return err
		}
	}
	return nil
}

// artContenders sets a build with no profile against the peer, which loses nothing either, and a build with a profile
// against the native compressors.
func (w workspace) artContenders(project string) ([]*contender, error) {
	var peers, ours []*contender
	if *peer != "" {
		peers = append(peers, w.peer(project))
	}
	natives, err := w.natives(project)
	if err != nil {
		return nil, err
	}
	for _, profile := range *profiles {
		for _, target := range *targets {
			if profile == "none" {
				ours = append(ours, w.packcook(project, target, peers)...)
			} else {
				ours = append(ours, w.packcook(project, target, natives, "--profile", profile)...)
			}
		}
	}
	contenders := slices.Concat(ours, peers, natives)
	hasModels := len(modelsIn(project)) > 0
	for _, c := range contenders {
		c.weighed = true
		if !hasModels {
			c.trials[oneEdit] = nil
		}
	}
	return contenders, nil
}

var errNoArt = errors.New("name a folder of models and images with --art")

// importArt makes a project of some folders.
func (w workspace) importArt(folders ...string) (project string, err error) {
	if len(folders) == 0 {
		return "", errNoArt
	}
	project = w.path("art")
	if err := os.RemoveAll(project); err != nil {
		return "", err
	}
	for _, folder := range folders {
		if err := os.CopyFS(filepath.Join(project, "assets", filepath.Base(folder)), os.DirFS(folder)); err != nil {
			return "", err
		}
	}
	command := w.command("packcook", "import", "assets")
	command.Dir = project
	_, err = measure(command)
	return project, err
}

// weigh returns what a player downloads of an output: each file as it is or after gzip, whichever is smaller. Receipts
// and dot files are left out, since no runtime fetches them.
func weigh(out string) (total int64, err error) {
	known := map[[sha256.Size]byte]int{} // A peer may ship hundreds of copies of one large texture.
	err = filepath.WalkDir(out, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(name, ".receipt.json") {
			return err
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		digest := sha256.Sum256(data)
		if _, seen := known[digest]; !seen {
			known[digest] = min(len(data), gzippedSize(data))
		}
		total += int64(known[digest])
		return nil
	})
	return total, err
}

func gzippedSize(data []byte) int {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, _ = writer.Write(data) // A buffer takes every write.
	_ = writer.Close()
	return compressed.Len()
}
