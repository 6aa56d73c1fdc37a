package catalog_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/pack"
)

func TestAnIndexThatNoBrowserCouldParseIsRefused(t *testing.T) {
	source := &catalog.Source{Declaration: new(pack.Declaration)}
	source.Facts.Provenance = `"` + strings.Repeat("x", 1<<20) + `"`
	row := catalog.Entry{Declared: new(pack.Declared), Lifecycle: catalog.Missing, Source: source}
	rows := slices.Repeat([]catalog.Entry{row}, 600)
	if err := catalog.WriteIndex(io.Discard, rows[:500]); err != nil {
		t.Error(err)
	}
	err := catalog.WriteIndex(io.Discard, rows)
	fault, worded := errors.AsType[*pack.Diagnostic](err)
	if !worded || fault.Code != "index-too-large" || !strings.Contains(fault.Message, "512 of its 600 rows") {
		t.Errorf("got %v", err)
	}
}
