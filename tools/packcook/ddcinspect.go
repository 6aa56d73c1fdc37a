package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"github.com/packcook/packcook/cook/config"
	"github.com/packcook/packcook/ddc"
	"github.com/packcook/packcook/internal/engine/cache"
	"github.com/packcook/packcook/pack"
)

var inspectCommand = ddcCommand(command{
	name: "ddc inspect", arguments: "KEY|GUID",
	summary: "show a key's ingredients, or an asset's entries and head",
	help: `Shows what went into the entries that have a key (or the start of one), or that made an asset.
With a game's DDC, a GUID also gives its head and current entry in each scope.

Examples:
  packcook ddc inspect 019b7a40-5c00-7000-8000-000000000101
  packcook ddc inspect 3fa9c1
  packcook ddc inspect --project-ddc-root .forgeax/ddc/v2 --last-known-good GUID`,
}, func(flags *pflag.FlagSet) ddcRun {
	const help = "show each head's last known good entry, not its current one"
	lastKnownGood := flags.Bool("last-known-good", false, help)
	return func(out *printer, layout ddc.Layout, _ config.Config, args []string) int {
		report, err := inspect(layout, strings.ToLower(strings.TrimSpace(args[0])), *lastKnownGood)
		if err != nil {
			return out.fail(ddcFault(err))
		}
		if len(report.Entries) == 0 && len(report.Heads) == 0 {
			fault := pack.Fault(pack.Code(ddc.ErrNotFound), args[0], "a key or a GUID in the DDC", "nothing",
				"build first, and check the roots")
			return out.fail(fault.Saying("nothing in the DDC has the key or the GUID %q", args[0]))
		}
		return out.finish(report.outcome, report, report.text())
	}
})

// An inspection is what the DDC has under one name.
type inspection struct {
	outcome
	Entries []cache.Description `json:"entries"`
	Heads   []scopedHead        `json:"heads"`
}

type scopedHead struct {
	ScopeID string `json:"scopeId"`
	ddc.Head
}

// inspect takes a GUID, or the start of a key. The build cache has no last known good entries; only scopes do.
func inspect(layout ddc.Layout, name string, lastKnownGood bool) (inspection, error) {
	report := inspection{outcome: outcome{OK: true}}
	_, isGUID := pack.ParseGUID(name)
	if !lastKnownGood {
		if err := report.addEntries(layout, name, isGUID); err != nil {
			return report, err
		}
	}
	if lastKnownGood || isGUID && layout.ProjectDDCRoot != "" {
		err := report.addHeads(layout, name, lastKnownGood)
		return report, err
	}
	return report, nil
}

func (r *inspection) addEntries(layout ddc.Layout, name string, isGUID bool) error {
	store, err := ddc.Open(layout.BuildCacheRoot)
	if err != nil {
		return err
	}
	keys, err := store.List()
	if err != nil {
		return err
	}
	for _, key := range keys {
		keyMatches := name != "" && strings.HasPrefix(key.String(), name)
		if !isGUID && !keyMatches {
			continue
		}
		stored, err := store.Peek(key)
		if err != nil {
			continue // The status command reports damage.
		}
		description, isCook := cache.Describe(key, stored)
		stored.Close()
		if isCook && (keyMatches || slices.Contains(description.Assets, name)) {
			r.Entries = append(r.Entries, description)
		}
	}
	return nil
}

func (r *inspection) addHeads(layout ddc.Layout, guid string, lastKnownGood bool) error {
	scopes, err := layout.Scopes()
	if err != nil {
		return err
	}
	for _, scope := range scopes {
		if scope.ID == "" {
			continue // The status command reports it.
		}
		if err := r.addHead(scope, guid, lastKnownGood); err != nil {
			return err
		}
	}
	return nil
}

func (r *inspection) addHead(scope *ddc.Scope, guid string, lastKnownGood bool) error {
	head, stored, err := scope.ReadCurrent(guid)
	if err != nil || head.State == ddc.Missing {
		return err
	}
	r.Heads = append(r.Heads, scopedHead{ScopeID: scope.ID, Head: head})
	if stored != nil {
		defer stored.Close()
	}
	if !lastKnownGood {
		r.addEntry(head.Current.Key, stored)
		return nil
	}
	// The head itself shows whether there is one.
	if earlier, err := scope.ReadLastKnownGood(guid); err == nil {
		defer earlier.Close()
		r.addEntry(head.LastKnownGood.Key, earlier)
	}
	return nil
}

// addEntry does nothing for a nil entry. One of another release is shown by its key alone.
func (r *inspection) addEntry(key ddc.Key, stored *ddc.Stored) {
	if stored != nil {
		description, _ := cache.Describe(key, stored)
		r.Entries = append(r.Entries, description)
	}
}

func (r *inspection) text() string {
	var tables []string
	for _, head := range r.Heads {
		tables = append(tables, table(headRows(head)))
	}
	for _, entry := range r.Entries {
		tables = append(tables, table(entryRows(entry)))
	}
	return strings.Join(tables, "\n\n")
}

func headRows(head scopedHead) [][]string {
	rows := [][]string{
		{"head in", head.ScopeID},
		{"state", string(head.State)},
		{"revision", fmt.Sprint(head.Revision)},
	}
	addVersion := func(name string, version ddc.Version) {
		if version != (ddc.Version{}) {
			rows = append(rows, []string{name, fmt.Sprintf("%s, of generation %d", version.Key, version.Generation)})
		}
	}
	addVersion("current", head.Current)
	addVersion("last known good", head.LastKnownGood)
	if lease := head.ActiveLease; lease != nil {
		rows = append(rows, []string{"leased by", lease.InstanceID + ", expiry " + humanize.Time(lease.ExpiresAt)})
	}
	if failure := head.Failure; failure != nil {
		rows = append(rows, []string{"failure", strings.TrimSpace(failure.Code + " " + failure.Detail)})
	}
	return rows
}

func entryRows(entry cache.Description) [][]string {
	size := humanize.Bytes(uint64(entry.Bytes)) + " in " + plural(len(entry.Assets), "asset")
	rows := [][]string{{"key", entry.Key.String()}, {"size", size}}
	for _, ingredient := range entry.Ingredients {
		rows = append(rows, []string{"  " + ingredient.Name, ingredient.Value})
	}
	return rows
}
