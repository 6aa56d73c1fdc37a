package cooked

import (
	"encoding/hex"
	"hash/fnv"
	"path"
	"strings"

	"github.com/packcook/packcook/catalog"
)

// Folder names the folder under AssetsDir that holds a declaration's files,
// given its path in the project: up to 32 bytes of its name before the first
// dot, made URL-safe, and the 64-bit FNV-1a hash of the whole path.
// rules/private/layout.bzl computes the same name.
func Folder(declaration string) string {
	stem, _, _ := strings.Cut(path.Base(declaration), ".")
	name := make([]byte, 0, 64)
	for _, char := range []byte(stem[:min(len(stem), 32)]) {
		switch {
		case 'A' <= char && char <= 'Z':
			name = append(name, char-'A'+'a')
		case 'a' <= char && char <= 'z', '0' <= char && char <= '9':
			name = append(name, char)
		case len(name) > 0 && name[len(name)-1] != '-':
			name = append(name, '-')
		}
	}
	if len(name) > 0 && name[len(name)-1] != '-' {
		name = append(name, '-')
	}
	hash := fnv.New64a()
	hash.Write([]byte(declaration))
	return string(hex.AppendEncode(name, hash.Sum(make([]byte, 0, 8))))
}

// URL locates a shipped file. With no base it is relative to the index.
func URL(base, folder, file string) string {
	source := catalog.Source{Base: base, Folder: folder}
	return source.URL(file)
}
