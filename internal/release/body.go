package release

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/asset/texture"
	"github.com/packcook/packcook/internal/sys/parallel"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A body is one Pack v2 file, and the rows that name it.
type body struct {
	File
	assets []*Asset

	once sync.Once
	root jsondoc.Value
	err  error
}

var hashedName = regexp.MustCompile(`^[0-9a-f]{32}\.`)

// namedByContent reports whether a file has a name of packcook's, which changes with its bytes.
func namedByContent(name string) bool { return hashedName.MatchString(path.Base(name)) }

// readDocument reads a body or a receipt.
func (r *Release) readDocument(name string) (File, jsondoc.Value, error) {
	text, err := r.files.read(name, nil)
	if err != nil {
		return File{Name: name}, jsondoc.Value{}, errors.New(cause(err))
	}
	sum := sha256.Sum256(text)
	file := File{name, hex.EncodeToString(sum[:]), int64(len(text))}
	if namedByContent(name) && !strings.HasPrefix(path.Base(name), file.Digest[:32]) {
		return file, jsondoc.Value{}, errors.New("content whose digest is not the one in its name")
	}
	root, err := jsondoc.Generated(text)
	return file, root, err
}

// beside returns the name of an artifact by the engine's rules for its path, or "" if it breaks them.
func (b *body) beside(link string) string {
	for range 3 {
		decoded, err := url.PathUnescape(link)
		if err != nil {
			return ""
		}
		link = decoded
	}
	link = strings.ReplaceAll(link, `\`, "/")
	if path.Clean(link) == "." || link[0] == '/' || strings.Contains(link, ":/") || slices.Contains(strings.Split(link, "/"), "..") {
		return ""
	}
	name, _, _ := strings.Cut(b.Name, "?")
	return name[:strings.LastIndexByte(name, '/')+1] + path.Clean(link)
}

// load reads a body once, and completes its assets.
func (r *Release) load(b *body) error {
	b.once.Do(func() {
		if b.File, b.root, b.err = r.readDocument(b.Name); b.err != nil {
			return
		}
		for _, entry := range b.root.Get("assets").Items() {
			guid, _ := pack.ParseGUID(entry.Get("guid").Text())
			if a := r.byGUID[guid]; a != nil && a.body == b {
				r.complete(a, entry)
			}
		}
	})
	return b.err
}

func (r *Release) complete(a *Asset, entry jsondoc.Value) {
	text := entry.AppendTo(nil)
	if a.entry, a.Refs, a.Bytes = entry, guids(entry.Get("refs")), int64(len(text)); a.Digest == "" {
		a.Digest = fmt.Sprintf("sha256:%x", sha256.Sum256(text))
	}
	for _, descriptor := range entry.Get("artifacts").Members() {
		file := File{Name: a.body.beside(descriptor.Get("path").Text()), Digest: descriptor.Get("integrity").Get("digest").Text()}
		var known bool
		if file.Bytes, known = r.files.size(file.Name); !known {
			declared, _ := descriptor.Get("byteLength").Int()
			file.Bytes = int64(declared)
		}
		a.Artifacts, a.Bytes = append(a.Artifacts, file), a.Bytes+file.Bytes
	}
}

func each[T any](ctx context.Context, items []T, work func(int, T)) error {
	return parallel.Each(ctx, runtime.GOMAXPROCS(0), len(items), func(i int) error {
		work(i, items[i])
		return nil
	})
}

// Load reads every body. It fails at the first that is missing or damaged.
func (r *Release) Load(ctx context.Context) error { return r.loadAll(ctx, r.bodies) }

func (r *Release) loadAll(ctx context.Context, bodies []*body) error {
	if err := each(ctx, bodies, func(_ int, b *body) { _ = r.load(b) }); err != nil {
		return err
	}
	for _, b := range bodies {
		if b.err != nil {
			return b.fault(b.assets[0])
		}
	}
	return nil
}

func (b *body) fault(a *Asset) *pack.Diagnostic {
	return a.fault(pack.CodeBodyInvalid, b.Name, "its Pack v2 body", b.err.Error())
}

func (a *Asset) subject() string { return "the " + a.Kind + " " + a.GUID.String() }

func (a *Asset) fault(code pack.Code, file, expected, actual string) *pack.Diagnostic {
	return pack.Fault(code, a.subject(), expected, actual, rebuild).At(file, pack.Position{})
}

// downloads returns the files that a player needs of a loaded body.
func (b *body) downloads() []File {
	files := []File{b.File}
	for _, a := range b.assets {
		files = append(files, a.Artifacts...)
	}
	return files
}

func (r *Release) receiptName(a *Asset) string {
	if link := a.row.Get("cookReceiptUrl").Text(); link != "" {
		return r.files.locate(link)
	}
	return ""
}

// Files returns all that the index names, sorted, once the bodies are loaded.
func (r *Release) Files() []File {
	files := map[string]File{}
	for _, b := range r.bodies {
		for _, file := range b.downloads() {
			files[file.Name] = file
		}
	}
	for _, a := range r.Assets {
		if name := r.receiptName(a); name != "" {
			size, _ := r.files.size(name)
			files[name] = File{Name: name, Bytes: size}
		}
	}
	return slices.SortedFunc(maps.Values(files), func(a, b File) int { return strings.Compare(a.Name, b.Name) })
}

// TotalBytes is the size of the index and its Files.
func (r *Release) TotalBytes() int64 {
	total := int64(len(r.index))
	for _, file := range r.Files() {
		total += file.Bytes
	}
	return total
}

// previewSide is enough texels for a thumbnail.
const previewSide = 256

// Texels returns a size and the RGBA bytes of a loaded texture, or nil. A Basis texture with mips gives a small one.
func (r *Release) Texels(a *Asset) (width, height int, pixels []byte) {
	described, descriptor := a.Texture(), a.entry.Get("artifacts").Get("body")
	basis := descriptor.Get("assetCodec").Get("name").Text() == "basis"
	if described == nil || !basis && !strings.HasPrefix(described.Format, "rgba8") {
		return 0, 0, nil
	}
	stored, err := r.files.read(a.body.beside(descriptor.Get("path").Text()), nil)
	artifact, unwrapErr := pack.ReadArtifact("body", descriptor, stored)
	switch {
	case errors.Join(err, unwrapErr) != nil:
	case basis:
		if picture := texture.Preview(artifact.Data, previewSide); picture != nil {
			return picture.Rect.Dx(), picture.Rect.Dy(), picture.Pix
		}
	case min(described.Width, described.Height) >= 1 && len(artifact.Data)/4/described.Width >= described.Height:
		return described.Width, described.Height, artifact.Data
	}
	return 0, 0, nil
}

// A Texture is what a payload says of its image.
type Texture struct {
	Width      int    `json:"width"`
	Height     int    `json:"height"`
	Format     string `json:"format"`
	ColorSpace string `json:"colorSpace"`
	Mipmap     bool   `json:"mipmap"`
}

// Texture returns nil unless the asset is a loaded texture or equirect.
func (a *Asset) Texture() *Texture {
	payload := a.entry.Get("payload")
	if !pack.Among("texture|equirect", a.Kind) || !payload.Exists() {
		return nil
	}
	extent := payload
	if payload.Get("shape").Exists() {
		extent = payload.Get("shape").Get("extent")
	}
	t := &Texture{Format: payload.Get("format").Text(), ColorSpace: payload.Get("colorSpace").Text()}
	t.Width, _ = extent.Get("width").Int()
	t.Height, _ = extent.Get("height").Int()
	t.Mipmap = payload.Get("mipmap").True() || pack.Among("generate|packed", payload.Get("mips").Get("kind").Text())
	return t
}
