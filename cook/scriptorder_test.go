package cook_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/packcook/packcook/cook/standard"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

// asInNode expects an expression to give, under both executors, what it gives in plain Node.
func asInNode(t *testing.T, expression string) {
	t.Helper()
	got := alike(t, "", expression).value(1).([]any)
	want := Node[[]any](t, "return "+expression, nil)
	if len(got) != len(want) {
		t.Fatalf("got %d results, want %d", len(got), len(want))
	}
	for i := range want {
		if JSON(got[i]) != JSON(want[i]) {
			t.Errorf("got %v, want %v", got[i], want[i])
		}
	}
}

func TestBothExecutorsSortAlikeWithAnyComparator(t *testing.T) {
	const value = `[() => Math.random() - 0.5, () => 1, () => -1, (a, b) => a > b, (a, b) => a % 3 - b % 2, () => NaN]
		.flatMap(compare => [Array, Uint8Array, Float64Array].flatMap(type => [3, 8, 100].map(length => {
			const make = () => type.from({ length }, (_, i) => i * 37 % 101);
			return [[...make().sort(compare)], [...make().toSorted(compare)]];
		})))`
	alike(t, "", value)
}

func TestSortKeepsToTheLanguage(t *testing.T) {
	asInNode(t, `[
		...Array.from({ length: 70 }, (_, length) => Array.from({ length }, (_, i) => [i * 7919 % 13, i])
			.sort((a, b) => a[0] - b[0]).join(' ')),
		Object.entries([3, , undefined, 1, , 2].sort((a, b) => a - b)).join(),
		Object.entries([3, , undefined, 1].toSorted((a, b) => a - b)).join(),
		Array.prototype.sort.call({ 0: 'b', 2: 'a', length: 3 }, (a, b) => a < b ? -1 : 1),
		(list => [list.toSorted((a, b) => b - a).constructor.name, list.join()])(Int16Array.of(1, 2)),
		BigInt64Array.of(2n, -1n).sort((a, b) => Number(a - b)).join(),
		[10, 9, 1].sort(),
		[...Float32Array.of(10, 9, 1).toSorted()],
		Object.keys(Array.prototype),
	]`)
}

func TestLocaleCompareAgreesWithICU(t *testing.T) {
	alphabet := []rune("aAbBeEsSzZ0019 _-./+éÉèêäÄåñçøłßæ")
	random := rand.New(rand.NewPCG(1, 0))
	words := []string{"", "tile2", "tile10", "Tile02", "tile_10", "resume", "résumé", "Resume", "ss", "ß", "ae", "æ"}
	for range 200 {
		word := make([]rune, 1+random.IntN(3))
		for i := range word {
			word[i] = alphabet[random.IntN(len(alphabet))]
		}
		words = append(words, string(word))
	}
	// Each result has the order, and which neighbours are equal.
	asInNode(t, fmt.Sprintf(`[undefined, { numeric: true }, { caseFirst: 'upper' }, { ignorePunctuation: true },
		{ sensitivity: 'base' }, { sensitivity: 'accent' }, { sensitivity: 'case' }].map(options => {
			const compare = (a, b) => a.localeCompare(b, 'en-GB', options);
			return %s.sort(compare).map((word, i, all) => (i && !compare(all[i - 1], word) ? '=' : '<') + word).join('');
		})`, JSON(words)))
}

func TestWhatALocaleWouldChangeIsRefused(t *testing.T) {
	refused := map[string]string{
		"'a'.localeCompare('b', 'sv')":                           "only English",
		"'a'.localeCompare('b', ['en-u-kn'])":                    "only English",
		"'a'.localeCompare('b', undefined, { usage: 'search' })": "takes usage sort",
		"'i'.toLocaleUpperCase('tr')":                            "only English",
		"(1234.5).toLocaleString('de')":                          "no locale or options",
		"[1234.5].toLocaleString('de')":                          "no locale or options",
		"new Date(0).toLocaleDateString(undefined, {})":          "no locale or options",
		"new Intl.Collator()":                                    "timers or Intl",
	}
	eachExecutor(t, nil, standard.Options{}, func(g *game) {
		for value, want := range refused {
			g.write(Files{"assets/a.pack.ts": script(1, "", value)})
			g.fails("assets/a.pack.ts:5:", want)
		}
	})
	const plain = "[(1234.5).toLocaleString(), [1e3, 2].toLocaleString(), 'i'.toLocaleUpperCase('en'), typeof Intl]"
	alike(t, "", plain).made(1, []string{"1234.5", "1000,2", "I", "undefined"})
}
