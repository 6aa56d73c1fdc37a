// Yardstick does the bare work of a build with the standard library on every core, so that packcook can be timed as a
// ratio to it on any machine.
//
//	yardstick cold SRC OUT   read, decode images, hash, store and copy out each file
//	yardstick noop SRC OUT   stat each file of SRC and OUT
package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg"
	_ "image/png"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"sync"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// eachFile numbers the files under a folder, and visits them on every core.
func eachFile(root string, do func(n int, path string)) {
	var paths []string
	check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	next := make(chan int, len(paths))
	for n := range paths {
		next <- n
	}
	close(next)
	var workers sync.WaitGroup
	for range runtime.NumCPU() {
		workers.Go(func() {
			for n := range next {
				do(n, paths[n])
			}
		})
	}
	workers.Wait()
}

// decode returns the RGBA texels of an image file.
func decode(data []byte) []byte {
	picture, _, err := image.Decode(bytes.NewReader(data))
	check(err)
	rgba, ok := picture.(*image.RGBA)
	if !ok {
		rgba = image.NewRGBA(picture.Bounds())
		draw.Draw(rgba, rgba.Rect, picture, image.Point{}, draw.Src)
	}
	return rgba.Pix
}

func main() {
	mode, src, out := os.Args[1], os.Args[2], os.Args[3]
	if mode == "noop" {
		for _, root := range []string{src, out} {
			eachFile(root, func(_ int, path string) { must(os.Lstat(path)) })
		}
		return
	}
	store := out + ".store"
	check(os.MkdirAll(store, 0o755))
	check(os.MkdirAll(out, 0o755))
	eachFile(src, func(n int, path string) {
		data := must(os.ReadFile(path))
		if ext := filepath.Ext(path); ext == ".png" || ext == ".jpg" {
			data = decode(data)
		}
		object := fmt.Sprintf("%s/%x-%d", store, sha256.Sum256(data), n)
		check(os.WriteFile(object+".tmp", data, 0o444))
		check(os.Rename(object+".tmp", object))
		check(os.WriteFile(fmt.Sprintf("%s/%d", out, n), data, 0o644))
	})
}
