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
	lastKnownGood := flags.Bool("last-known-good", false, "show each head's last known good entry, not its current one")
	return func(out *printer, layout ddc.Layout, _ config.Config, args []string) int {
		report, name := inspection{outcome: outcome{OK: true}}, strings.ToLower(strings.TrimSpace(args[0]))
		_, isGUID := pack.ParseGUID(name)
		var err error
		if !*lastKnownGood {
			err = report.addEntries(layout, name, isGUID)
		}
		if err == nil && (*lastKnownGood || isGUID && layout.ProjectDDCRoot != "") {
			err = report.addHeads(layout, name, *lastKnownGood)
		}
		if err != nil {
			return out.fail(ddcFault(err))
		} else if len(report.Entries)+len(report.Heads) == 0 {
			return out.fail(pack.Fault(pack.Code(ddc.ErrNotFound), args[0], "a key or a GUID in the DDC", "nothing", "build first, and check the roots"))
		}
		return out.finish(report.outcome, report, report.text())
	}
})

type inspection struct {
	outcome
	Entries []cache.Description `json:"entries"`
	Heads   []scopedHead        `json:"heads"`
}

type scopedHead struct {
	ScopeID string `json:"scopeId"`
	ddc.Head
}

func (r *inspection) addEntries(layout ddc.Layout, name string, isGUID bool) error {
	store, err := ddc.Open(layout.BuildCacheRoot)
	if err != nil {
		return err
	}
	keys, err := store.List()
	for _, key := range keys {
		if !isGUID && (name == "" || !strings.HasPrefix(key.String(), name)) {
			continue
		}
		if stored, err := store.Peek(key); err == nil {
			if cached, ok := cache.Describe(key, stored); ok && (!isGUID || slices.Contains(cached.Assets, name)) {
				r.Entries = append(r.Entries, cached)
			}
			stored.Close()
		}
	}
	return err
}

func (r *inspection) addHeads(layout ddc.Layout, guid string, lastKnownGood bool) error {
	scopes, err := ddc.Scopes(layout.ProjectDDCRoot)
	for _, scope := range scopes {
		if scope.ID == "" {
			continue // status reports it
		}
		head, stored, err := scope.ReadCurrent(guid)
		if err != nil {
			return err
		} else if head.State == ddc.Missing {
			continue
		}
		key := head.Current.Key
		if lastKnownGood {
			if stored != nil {
				stored.Close()
			}
			key = head.LastKnownGood.Key
			stored, _ = scope.ReadLastKnownGood(guid) // the head shows whether there is one
		}
		if r.Heads = append(r.Heads, scopedHead{scope.ID, head}); stored != nil {
			cached, _ := cache.Describe(key, stored)
			r.Entries = append(r.Entries, cached)
			stored.Close()
		}
	}
	return err
}

func (r *inspection) text() string {
	var tables []string
	for _, head := range r.Heads {
		rows := [][]string{{"head in", head.ScopeID}, {"state", string(head.State)}, {"revision", fmt.Sprint(head.Revision)}}
		for i, version := range []ddc.Version{head.Current, head.LastKnownGood} {
			if version != (ddc.Version{}) {
				rows = append(rows, []string{[]string{"current", "last known good"}[i], fmt.Sprintf("%s, of generation %d", version.Key, version.Generation)})
			}
		}
		if lease := head.ActiveLease; lease != nil {
			rows = append(rows, []string{"leased by", fmt.Sprintf("%s, expiry %s", lease.InstanceID, humanize.Time(lease.ExpiresAt))})
		}
		if failure := head.Failure; failure != nil {
			rows = append(rows, []string{"failure", strings.TrimSpace(failure.Code + " " + failure.Detail)})
		}
		tables = append(tables, table(rows))
	}
	for _, entry := range r.Entries {
		rows := [][]string{{"key", entry.Key.String()}, {"size", humanize.Bytes(uint64(entry.Bytes)) + " in " + plural(len(entry.Assets), "asset")}}
		for _, ingredient := range entry.Ingredients {
			rows = append(rows, []string{"  " + ingredient.Name, ingredient.Value})
		}
		tables = append(tables, table(rows))
	}
	return strings.Join(tables, "\n\n")
}
