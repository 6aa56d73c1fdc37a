package cook

import (
	"errors"
	"io/fs"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
)

// ErrPending is the answer to a read of something that a cook which has not
// finished may yet make. Return it from Produce; the cook is run again later.
var ErrPending = producer.Transiently(errors.New("not cooked yet"))

// A Library is the other declarations, as a cook can read them. The zero Library
// is empty. Change it only while no cook runs.
type Library struct {
	assets   map[pack.GUID]shelved
	packages map[pack.GUID]string
	// incomplete makes what is not here pending, rather than absent.
	incomplete bool
}

type shelved struct {
	*cooked.Manifest
	position int
	open     func(name string) ([]byte, error)
}

// AddAssets makes the assets of a good cook readable. open returns its shipped files by name.
func (l *Library) AddAssets(manifest *cooked.Manifest, open func(name string) ([]byte, error)) {
	if l.assets == nil {
		l.assets = map[pack.GUID]shelved{}
	}
	for i := 0; i < len(manifest.Assets) && len(manifest.Bodies) > 0; i++ {
		l.assets[manifest.Assets[i].GUID] = shelved{manifest, i, open}
	}
}

// AddPackage says which declaration has a packageId, so that instances can find their parents.
func (l *Library) AddPackage(packageID, path string) {
	if l.packages == nil {
		l.packages = map[pack.GUID]string{}
	}
	if id, ok := pack.ParseGUID(packageID); ok && l.packages[id] == "" {
		l.packages[id] = path
	}
}

func (l *Library) miss() error {
	if l.incomplete {
		return ErrPending
	}
	return fs.ErrNotExist
}

func (l *Library) asset(guid pack.GUID) (shelved, error) {
	if asset, ok := l.assets[guid]; ok {
		return asset, nil
	}
	return shelved{}, l.miss()
}

func (l *Library) declaration(packageID pack.GUID) (string, error) {
	if path, ok := l.packages[packageID]; ok {
		return path, nil
	}
	return "", l.miss()
}

// answers reports whether a read that found nothing would now find something.
func (l *Library) answers(read cooked.Read) bool {
	guid, _ := pack.ParseGUID(read.Ref)
	_, isAsset := l.assets[guid]
	return read.Kind == cooked.ReadAsset && isAsset || read.Kind == cooked.ReadPackage && l.packages[guid] != ""
}
