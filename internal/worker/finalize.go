package worker

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/cook"
	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/internal/wire"
	"github.com/packcook/packcook/pack"
)

// finalize is PackFinalize. It reads manifests only, so a remote build downloads no blob for it.
func (a *action) finalize(target pack.Target, manifests []string) error {
	settings := a.settings
	if settings.Target != "" && settings.Target != target {
		return fmt.Errorf("%s asks for the target %s, but the cooks ran for %s: add target = %q to the pack rule", config.File, settings.Target, target, settings.Target)
	}
	if len(settings.Runtime.Plugins) > len(a.plugins) {
		return fmt.Errorf("%s names plugins that the cooks did not have: add them to plugins in the pack rule, with node", config.File)
	}
	if settings.Runtime.UseNode && a.js != "node" {
		return fmt.Errorf("%s asks for Node, but the scripts ran without it: add js = \"node\" and node to the pack rule", config.File)
	}
	base, err := a.effectiveBase()
	if err != nil {
		return err
	}
	packages := make([]catalog.Package, len(manifests))
	for i, file := range manifests {
		if packages[i], err = a.readManifest(file); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	slices.SortFunc(packages, func(a, b catalog.Package) int { return strings.Compare(a.Path, b.Path) })
	generation := cook.Finalize(packages, cook.Options{Target: target, Base: base, ExternalGUIDs: settings.ExternalGUIDs}, a.explainMisses)
	if generation.Authority == catalog.Degraded {
		return errors.New(generation.Diagnostics.Text())
	}
	warnings := generation.Diagnostics.Text()
	fmt.Fprint(a.log, warnings)
	if err := errors.Join(a.write(a.warnings, []byte(warnings)), a.writeTree(generation.Builtins)); err != nil {
		return err
	}
	index, err := os.Create(filepath.Join(a.sandbox, a.index))
	if err != nil {
		return err
	}
	return errors.Join(catalog.WriteIndex(index, generation.Entries), index.Close())
}

func (a *action) readManifest(file string) (catalog.Package, error) {
	manifest := manifestFile{Package: catalog.Package{Manifest: new(pack.Manifest)}}
	data, err := a.read(file)
	if err == nil {
		err = wire.Decode(data, &manifest, describeManifestFile)
	}
	if err == nil {
		err = manifest.UnmarshalBinary(manifest.encoded)
	}
	return manifest.Package, err
}

func (a *action) effectiveBase() (string, error) {
	if err := config.CheckBase(a.base); err != nil {
		return "", fmt.Errorf("the base attribute: %w", err)
	}
	return cmp.Or(a.base, a.settings.Base), nil
}
