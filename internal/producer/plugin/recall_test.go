package plugin_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/producer/plugin"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

type notesInMemory map[string][]byte

func (n notesInMemory) Read(name string) []byte        { return n[name] }
func (n notesInMemory) Write(name string, note []byte) { n[name] = note }

func TestAPluginStartsOnlyIfWhatItOffersMayHaveChanged(t *testing.T) {
	const keyed = "extra.key = fs.readFileSync('key.txt', 'utf8') + (process.env.SUFFIX ?? '');"
	g := newGame(t, Program(t, "node"), cookerOf(keyed, "1"), Files{"key.txt": "a"})
	notes := notesInMemory{}
	var identity string
	expect := func(after, key string, starts bool) {
		t.Helper()
		started := false
		hooks := plugin.Hooks{Notes: notes, Prepare: func() error { started = true; return nil }}
		options := plugin.Options{Dir: g.Project, Node: g.node, Timeout: time.Minute, Hooks: hooks}
		set := plugin.NewSet([]string{pluginFile}, options)
		defer set.Close()
		_, cookers, err := set.Start(context.Background())
		Check(err)
		if got := cookers[0].Kind(); got != key || started != starts {
			t.Errorf("after %s: got the key %q and started %t, want %q and %t", after, got, started, key, starts)
		}
		if !started && (cookers[0].Identity() != identity || !slices.Contains(set.Code(), "key.txt")) {
			t.Errorf("after %s: recalled the identity %q and the code %q", after, cookers[0].Identity(), set.Code())
		}
		identity = cookers[0].Identity()
	}
	expect("no build", "a", true)
	g.write(Files{"other.txt": "1"})
	expect("an unrelated edit", "a", false)
	g.write(Files{"key.txt": "b"})
	expect("an edit of what it reads", "b", true)
	t.Setenv("SUFFIX", "c")
	expect("a new variable", "bc", true)
	expect("no change", "bc", false)
	for _, opaque := range []string{"extra.cacheIdentity = () => '1';", "require('child_process').execSync('exit 0');"} {
		g.write(Files{pluginFile: cookerOf(opaque, "1")})
		expect("an edit of its code", "prop", true)
		expect(opaque, "prop", true)
	}
}
