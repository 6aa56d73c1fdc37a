package server

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
)

const (
	bindingSchema = "runtime-asset-binding-v1"
	scopesPath    = "/__pack/scopes/"
)

// A Binding is the engine's RuntimeAssetBinding: what a page needs to find one generation of one scope.
type Binding struct {
	SchemaVersion  string         `json:"schemaVersion"`
	GameID         string         `json:"gameId"`
	ScopeID        string         `json:"scopeId"`
	Generation     int64          `json:"generation"`
	Status         string         `json:"status"`
	CatalogURL     string         `json:"catalogUrl"`
	ImportURLBase  string         `json:"importUrlBase"`
	PackageURLBase string         `json:"packageUrlBase"`
	CatalogRoots   jsontext.Value `json:"catalogRoots,omitzero"`
	Authority      string         `json:"authority,omitzero"`
	Diagnostics    jsontext.Value `json:"diagnostics,omitzero"`
}

// Standalone returns the first binding of a scope, whose URLs start with base.
func Standalone(scopeID, base string) Binding {
	b := Binding{
		SchemaVersion:  bindingSchema,
		GameID:         scopeID,
		ScopeID:        scopeID,
		Generation:     1,
		Status:         "ready",
		PackageURLBase: strings.TrimRight(base, "/"),
	}
	b.CatalogURL = b.PackageURLBase + b.path() + "/catalog.json"
	b.ImportURLBase = b.PackageURLBase + b.path() + "/import"
	return b
}

// uriComponent turns Go's escaping into JavaScript's.
var uriComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

func (b Binding) path() string {
	return scopesPath + uriComponent.Replace(url.QueryEscape(b.ScopeID)) + "/" + strconv.FormatInt(b.Generation, 10)
}

// assetBase starts the URL of every published file.
func (b Binding) assetBase() string {
	route := b.path() + "/asset"
	return strings.TrimSuffix(strings.TrimRight(b.PackageURLBase, "/"), route) + route + "/"
}

func (b Binding) check() error {
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	isSafeInteger := b.Generation >= 1 && b.Generation < 1<<53
	if b.SchemaVersion == bindingSchema && !blank(b.GameID) && !blank(b.ScopeID) && isSafeInteger {
		return nil
	}
	return pack.Fault(diag.ConfigInvalid, "the runtime binding",
		"the schema "+bindingSchema+", a gameId, a scopeId and a generation from 1",
		fmt.Sprintf("%q, %q, %q and %d", b.SchemaVersion, b.GameID, b.ScopeID, b.Generation),
		"make it with createStandaloneRuntimeAssetBinding")
}
