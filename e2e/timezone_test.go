package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// The embedded executor takes its zone from the process, so this needs the command.
func TestNoTimeZoneReachesAScript(t *testing.T) {
	const (
		hour      = 3600000
		tenOClock = 1577872800000 // This is on 1 January 2020.
	)
	cases := map[string]any{
		`Date.parse("Jan 1 2020 10:00")`:                                     tenOClock,
		`Date.parse("2020-01-01 10:00")`:                                     tenOClock,
		`Date.parse("2020-01-01T10:00:00.000")`:                              tenOClock,
		`Date.parse("2020-01-01T10:00Z")`:                                    tenOClock,
		`Date.parse("2020-01-01T12:00+02:00")`:                               tenOClock,
		`Date.parse("1/1/2020 10:00 AM (UTC)")`:                              tenOClock,
		`Date.parse("Wed Jan 01 2020 11:00:00 GMT+0100 (Central European)")`: tenOClock,
		`Date.parse(String(new Date(2020, 0, 1, 10)))`:                       tenOClock,
		`+new Date(["2020-01-01T10:00"])`:                                    tenOClock,
		`+new Date("2020-01-01")`:                                            tenOClock - 10*hour,
		`+new Date("2020/01/01")`:                                            tenOClock - 10*hour,
		`+new (new Date().constructor)(2020, 0, 1, 10)`:                      tenOClock,
		`+new (new Date().constructor)()`:                                    0,
		`+new Date(new Date(5))`:                                             5,
		`new Date(-1).getYear()`:                                             69,
		`new Date(-1).setYear(70)`:                                           365*24*hour - 1,
		`isNaN(new Date(undefined))`:                                         true,
		`(1000n).toLocaleString()`:                                           "1000",
	}
	var members []string
	for expression := range cases {
		members = append(members, "[`"+expression+"`]: "+expression)
	}
	PutProgramsOnPath(t)
	dir := t.TempDir()
	Files{"assets/a.pack.ts": Reader(1, "const n = {"+strings.Join(members, ",")+"};", Cube)}.Write(dir)
	for _, executor := range []string{"quickjs", "node"} {
		Run(t, dir, "env", "TZ=JST-9", packcook, "build", "--no-cache", "--js", executor)
		assets := Load(t, filepath.Join(dir, "dist"))
		if len(assets) != 1 {
			t.Fatalf("%d assets", len(assets))
		}
		for _, asset := range assets {
			for expression, want := range cases {
				if got := At(asset.Entry, "payload", "n", expression); !Near(got, want, 0) {
					t.Errorf("%s: %s is %v, want %v", executor, expression, got, want)
				}
			}
		}
	}
}
