package link_test

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/catalog"
	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/engine/link"
	"github.com/packcook/packcook/internal/format/diag"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

var current = link.Options{Target: pack.Current}

func guid(n int) pack.GUID { return pack.MustGUID(GUID(n)) }

// declared returns the declaration of one asset, before it is cooked.
func declared(path string, n int, assetKind string) link.Declaration {
	manifest := &cooked.Manifest{Inputs: cooked.Inputs{Loader: cooked.Loader{Target: pack.Current}}}
	manifest.Facts.Provenance = `{"provider":"pack","version":"2.0.0"}`
	manifest.Assets = []pack.Declared{{GUID: guid(n), Kind: assetKind}}
	return link.Declaration{Path: path, SourcePath: path, Manifest: manifest}
}

// cook gives a declaration's asset a payload with some text, and refs. It returns the body too.
func cook(d link.Declaration, text string, refs ...pack.Ref) (link.Declaration, []byte) {
	payload := Must(jsondoc.From(map[string]string{"text": text}))
	d.Fingerprint = pack.DigestOf([]byte(text))
	d.Outputs = []cooked.Output{{Refs: refs}}
	assets := []pack.Asset{{GUID: d.Assets[0].GUID, Payload: payload, Refs: refs}}
	files := d.Write(assets, cooked.WriteOptions{Seals: new(cooked.Seals), Jobs: 1})
	return d, files[0].Data
}

// sampler returns a cooked declaration whose asset has refs.
func sampler(n int, refs ...pack.Ref) link.Declaration {
	d, _ := cook(declared(fmt.Sprintf("%d.pack.json", n), n, kind.Sampler), "", refs...)
	return d
}

func refTo(n int) pack.Ref { return pack.Ref{GUID: guid(n)} }

func TestChecksOfTheWholeCatalog(t *testing.T) {
	broken := link.Declaration{Path: "broken.pack.json", Manifest: new(cooked.Manifest)}
	broken.Mentioned = []pack.GUID{guid(2)}
	script := sampler(2, refTo(1))
	script.Producer = pack.SuffixScript
	asMesh := pack.Ref{GUID: guid(2), Kinds: kind.Mesh}

	for name, c := range map[string]struct {
		declarations []link.Declaration
		want         string
	}{
		"a chain":               {declarations: []link.Declaration{sampler(1, refTo(2)), sampler(2)}},
		"an external asset":     {declarations: []link.Declaration{sampler(1, refTo(9))}},
		"a broken declaration":  {declarations: []link.Declaration{sampler(1, refTo(2)), broken}},
		"a cycle with a script": {declarations: []link.Declaration{sampler(1, refTo(2)), script}},

		"a dangling ref": {
			declarations: []link.Declaration{sampler(1, refTo(2))},
			want:         "refers to " + GUID(2) + ", which nothing declares",
		},
		"the wrong kind": {
			declarations: []link.Declaration{sampler(1, asMesh), sampler(2)},
			want:         "needs an asset of the kind mesh here, but refers to the sampler",
		},
		"a cycle": {
			declarations: []link.Declaration{sampler(1, refTo(2)), sampler(2, refTo(1))},
			want:         "(1.pack.json) → " + GUID(2) + " (2.pack.json) → " + GUID(1),
		},
		"a copy": {
			declarations: []link.Declaration{sampler(1), declared("copy.pack.json", 1, kind.Sampler)},
			want:         "is declared twice",
		},
	} {
		options := link.Options{Target: pack.Current, ExternalGUIDs: []pack.GUID{guid(9)}}
		generation := link.Finalize(c.declarations, options, nil)
		text := generation.Diagnostics.Text()
		isDegraded := generation.Authority == catalog.Degraded
		if isDegraded != (c.want != "") || !strings.Contains(text, c.want) {
			t.Errorf("%s: got a catalog that is %s, and %q; want %q", name, generation.Authority, text, c.want)
		}
	}
}

func TestOnlyTheCurrentTargetHasRowsForBuiltins(t *testing.T) {
	cube := kind.Builtins[0].GUID
	declarations := []link.Declaration{sampler(1, pack.Ref{GUID: cube})}
	generation := link.Finalize(declarations, current, nil)
	if rows := generation.Entries; len(rows) != 2 || rows[1].GUID != cube {
		t.Fatalf("got the rows %v", rows)
	}
	want := "assets/" + generation.Files[0].Name
	if url := generation.Entries[1].PackageURL(); url != want {
		t.Errorf("got %s, want %s", url, want)
	}
	studio := link.Finalize(declarations, link.Options{Target: pack.Studio}, nil)
	if len(studio.Entries) != 1 || studio.Diagnostics.Blocked() {
		t.Errorf("got %d rows, and %s", len(studio.Entries), studio.Diagnostics.Text())
	}
}

func rowOf(snapshot *link.Snapshot, n int) (row Object) {
	Check(json.Unmarshal(snapshot.Row(guid(n)).JSON, &row))
	return row
}

func TestSnapshotsFollowADeclaration(t *testing.T) {
	const authored = `[{"code":"by-hand","severity":"info"}]`
	snapshot := new(link.Snapshot)
	// Every snapshot is taken at the same time, so only the snapshot's own clock can make observedAt rise.
	advance := func(d link.Declaration, failure ...*pack.Diagnostic) link.Delta {
		d.Live = &link.Live{Failure: failure}
		d.Facts.Diagnostics = authored
		earlier := snapshot
		snapshot = earlier.Next(link.Finalize([]link.Declaration{d}, current, nil), 1000)
		return snapshot.Since(earlier)
	}
	saying := func(text string) link.Declaration {
		d, _ := cook(declared("a.pack.json", 1, kind.Sampler), text)
		return d
	}

	if delta := advance(saying("one")); len(delta.Added) != 1 {
		t.Fatalf("the first snapshot gives %+v", delta)
	}
	if delta := advance(saying("one")); !delta.Empty() {
		t.Errorf("the same content gives %+v", delta)
	}
	if delta := advance(saying("two")); len(delta.Changed) != 1 || snapshot.Rows[0].Declaration.Generation() != 2 {
		t.Errorf("an edit gives %+v", delta)
	}

	goodURL := snapshot.Rows[0].PackageURL()
	advance(declared("a.pack.json", 1, kind.Sampler), pack.Fault(diag.SourceInvalid, "s", "e", "a", "h"))
	want := Object{
		"lifecycle":   "failed",
		"projection":  Object{"lastKnownGood": Object{"packageUrl": goodURL}},
		"diagnostics": []Object{{"code": diag.SourceInvalid}, {"code": "by-hand"}},
	}
	if row := rowOf(snapshot, 1); !Near(row, want, 0) {
		t.Errorf("a failure gives %v", row)
	}
	goodName := goodURL[strings.LastIndex(goodURL, "/")+1:]
	if snapshot.File(goodName).Owner == nil {
		t.Errorf("%s is no longer served", goodURL)
	}
}

func TestRebindChangesOnlyTheBinding(t *testing.T) {
	d, body := cook(declared("a.pack.json", 1, kind.Sampler), "asset-runtime")
	got := d.Rebind(d.Bodies[0].File, body, "editor", 7)
	want := bytes.Replace(body, []byte(`"asset-runtime","generation":1`), []byte(`"editor","generation":7`), 1)
	if !bytes.Equal(got, want) || bytes.Equal(got, body) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// Every edit of a project links all its declarations and writes the whole index.
func BenchmarkIndexOf2000(b *testing.B) {
	declarations := []link.Declaration{sampler(1)}
	for n := 2; n <= 2000; n++ {
		declarations = append(declarations, sampler(n, refTo(1)))
	}
	b.ReportAllocs()
	for b.Loop() {
		Check(catalog.WriteIndex(io.Discard, link.Finalize(declarations, current, nil).Entries))
	}
}
