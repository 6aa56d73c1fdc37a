package release

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// A body is one Pack v2 file, and the rows that name it. Until it is loaded, only its Name and assets are known.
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

// Load reads every body. It fails at the first that is missing or damaged.
func (r *Release) Load(ctx context.Context) error { return r.loadAll(ctx, r.bodies) }

func (r *Release) loadAll(ctx context.Context, bodies []*body) error {
	if err := r.tryLoading(ctx, bodies); err != nil {
		return err
	}
	for _, b := range bodies {
		if b.err != nil {
			return b.fault(b.assets[0])
		}
	}
	return nil
}

// tryLoading leaves the fault of each body in its err, and fails only if ctx ends.
func (r *Release) tryLoading(ctx context.Context, bodies []*body) error {
	return each(ctx, bodies, func(_ int, b *body) { _ = r.load(b) })
}

// load reads a body once, and completes its assets. It is safe for concurrent use.
func (r *Release) load(b *body) error {
	b.once.Do(func() {
		b.File, b.root, b.err = r.readDocument(b.Name)
		if b.err != nil {
			return
		}
		for _, content := range b.root.Get("assets").Items() {
			if a := r.byGUID[guidOf(content.Get("guid"))]; a != nil && a.body == b {
				r.complete(a, content)
			}
		}
	})
	return b.err
}

// readDocument reads a body or a receipt.
func (r *Release) readDocument(name string) (File, jsondoc.Value, error) {
	text, err := r.files.read(name, nil, maxDocumentBytes)
	if err != nil {
		return File{Name: name}, jsondoc.Value{}, errors.New(cause(err))
	}
	sum := sha256.Sum256(text)
	file := File{Name: name, Digest: hex.EncodeToString(sum[:]), Bytes: int64(len(text))}
	if namedByContent(name) && !strings.HasPrefix(path.Base(name), file.Digest[:32]) {
		return file, jsondoc.Value{}, errors.New("content whose digest is not the one in its name")
	}
	root, err := jsondoc.Generated(text)
	return file, root, err
}

// complete adds to an asset what its body says of it.
func (r *Release) complete(a *Asset, content jsondoc.Value) {
	text := content.AppendTo(nil)
	a.content = content
	a.Refs = guids(content.Get("refs"))
	a.Bytes = int64(len(text))
	if a.Digest == "" {
		a.Digest = fmt.Sprintf("sha256:%x", sha256.Sum256(text))
	}
	for _, descriptor := range content.Get("artifacts").Members() {
		name := a.body.artifactName(descriptor)
		if slices.ContainsFunc(a.Artifacts, func(listed File) bool { return listed.Name == name }) {
			continue
		}
		size, known := r.files.Size(name)
		if !known {
			declared, _ := descriptor.Get("byteLength").Int()
			size = int64(declared)
		}
		digest := descriptor.Get("integrity").Get("digest").Text()
		a.Artifacts = append(a.Artifacts, File{Name: name, Digest: digest, Bytes: size})
		a.Bytes += size
	}
}

// artifactName locates an artifact by the engine's rules for its path, or returns "" if the path breaks them.
// The engine decodes a path up to three times, and refuses one that could leave the body's folder.
func (b *body) artifactName(descriptor jsondoc.Value) string {
	link := descriptor.Get("path").Text()
	for range 3 {
		decoded, err := url.PathUnescape(link)
		if err != nil {
			return ""
		}
		link = decoded
	}
	link = strings.ReplaceAll(link, `\`, "/")
	absolute := strings.HasPrefix(link, "/") || strings.Contains(link, ":/")
	climbs := slices.Contains(strings.Split(link, "/"), "..")
	if absolute || climbs || path.Clean(link) == "." {
		return ""
	}
	bodyPath, _, _ := strings.Cut(b.Name, "?")
	bodyFolder, _ := path.Split(bodyPath)
	return bodyFolder + path.Clean(link)
}

// fault reports, for one of its assets, why the body did not load.
func (b *body) fault(a *Asset) *pack.Diagnostic {
	return a.fault(diag.BodyInvalid, b.Name, "its Pack v2 body", b.err.Error())
}

// downloads returns the files that a player needs of a loaded body.
func (b *body) downloads() []File {
	files := []File{b.File}
	for _, a := range b.assets {
		files = append(files, a.Artifacts...)
	}
	return files
}
