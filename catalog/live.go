package catalog

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// Live is what a dev server knows of a package besides its manifest.
type Live struct {
	// Open returns one of the manifest's files.
	Open func(name string) (io.ReadSeekCloser, error)
	// Failure is why its import failed. The manifest then has only the declaration.
	Failure pack.Diagnostics

	// A Snapshot sets the rest.
	generation    int
	observedAt    int64
	lastKnownGood *Package
}

// Generation counts the contents that the package has been published with.
func (p *Package) Generation() int {
	if p.Live == nil {
		return pack.Generation
	}
	return p.Live.generation
}

const pendingSuffix = ".pending" + pack.SuffixPack

// bodyName names a body in a dev server's URLs. One name never stands for two contents, except that of a body which is not cooked yet.
func (p *Package) bodyName(position int) string {
	switch {
	case len(p.Bodies) == 0:
		return strconv.Itoa(position) + pendingSuffix
	case p.Inputs.Target == pack.Current: // the body repeats the generation
		return strconv.Itoa(p.Live.generation) + "-" + p.Bodies[position].File
	}
	return p.Bodies[position].File
}

// PendingBody returns the position of the body that a name stood for before the package was cooked.
func (p *Package) PendingBody(name string) (int, bool) {
	number, pending := strings.CutSuffix(name, pendingSuffix)
	position, err := strconv.Atoi(number)
	return position, pending && err == nil && position >= 0 && position <= (len(p.Assets)-1)/cooked.MaxBodyAssets
}

// File returns the package, this one or its last known good, that has published a name, and the position among its Files.
func (p *Package) File(name string) (owner *Package, position int) {
	for owner = p; owner != nil; owner = owner.Live.lastKnownGood {
		stored := name
		for i, body := range owner.Bodies {
			if owner.bodyName(i) == name {
				stored = body.File
				break
			} else if body.File == name {
				stored = ""
			}
		}
		if position = slices.IndexFunc(owner.Files, func(file pack.FileInfo) bool { return file.Name == stored }); position >= 0 {
			return owner, position
		}
	}
	return nil, -1
}

// appendLiveFacts writes the revision and the diagnostics. A replica takes a changed row only if its observedAt has risen.
func (p *Package) appendLiveFacts(row []byte) []byte {
	content := cmp.Or(p.Live.lastKnownGood, p)
	digest, root := cmp.Or(content.Fingerprint, content.Inputs.Declaration).String(), p.SourcePath
	if p.Facts.Revision != "" {
		authored, _ := jsondoc.Generated([]byte(p.Facts.Revision)) // it was parsed before
		digest, root = authored.Get("digest").Text(), authored.Get("rootId").Text()
	}
	diagnostics := p.Facts.Diagnostics
	if failure := p.Live.Failure; len(failure) > 0 {
		digest = "failure:" + string(failure.FirstBlocking().Code) + ":produce:" + digest
		diagnostics = string(AppendDiagnostics(nil, failure, "producer"))
		if authored := p.Facts.Diagnostics; len(authored) > len("[]") {
			diagnostics = diagnostics[:len(diagnostics)-1] + "," + authored[1:]
		}
	}
	row = jsondoc.AppendMember(jsondoc.AppendMember(row, `,"revision":{"digest":`, digest), `,"rootId":`, root)
	row = append(strconv.AppendInt(append(row, `,"observedAt":`...), p.Live.observedAt, 10), '}')
	return appendRecord(row, `,"diagnostics":`, diagnostics)
}

func (e *Entry) appendLastKnownGood(row []byte) []byte {
	good := e.Package.Live.lastKnownGood
	if good == nil {
		return row
	}
	position := slices.IndexFunc(good.Assets, func(asset pack.Declared) bool { return asset.GUID == e.GUID })
	if position < 0 {
		return row
	}
	return append(jsondoc.AppendMember(row, `,"lastKnownGood":{"packageUrl":`, e.url(good.bodyName(position/cooked.MaxBodyAssets))), '}')
}

// The most that a browser is sent.
const maxDiagnostics, maxDiagnosticText = 200, 2000

// AppendDiagnostics appends an array of the engine's CatalogDiagnostic, with the blocking ones first.
func AppendDiagnostics(text []byte, diagnostics pack.Diagnostics, authority string) []byte {
	diagnostics = slices.SortedStableFunc(slices.Values(diagnostics), func(a, b *pack.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	return jsondoc.AppendList(text, diagnostics[:min(len(diagnostics), maxDiagnostics)], func(text []byte, slot **pack.Diagnostic) []byte {
		d := *slot
		for _, member := range [][2]string{
			{`{"code":`, string(d.Code)}, {`,"severity":`, string(d.Severity)}, {`,"authority":`, authority},
			{`,"message":`, d.Place() + d.Message}, {`,"expected":`, d.Expected}, {`,"actual":`, d.Actual}, {`,"hint":`, d.Hint},
		} {
			text = appendText(text, member[0], strings.ToValidUTF8(member[1][:min(len(member[1]), maxDiagnosticText)], ""))
		}
		if d.File != "" {
			text = append(jsondoc.AppendMember(text, `,"subject":{"type":"resource","id":`, d.File), '}')
		}
		return append(text, '}')
	})
}
