package gltf_test

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/packcook/packcook/internal/codec/geometry"
	. "github.com/packcook/packcook/internal/testkit/fixture"
	"github.com/packcook/packcook/pack"
)

// animationBound is the one that docs/profiles.md states.
const animationBound = 1.0 / 500

// withAndWithoutWeb cooks m.glb twice. Its vertices keep their order, so that they can be compared one by one.
func withAndWithoutWeb(t *testing.T, glb string, target pack.Target) (exact, web *cooked) {
	p := newProject(t, Files{"m.glb": glb})
	p.set("optimizeMeshes", false)
	p.set("cheapTangents", false)
	exact = p.cook(target)
	p.Profile = "web"
	return exact, p.cook(target)
}

// A puppeteer makes a random model, in a unit of its own.
type puppeteer struct {
	*Model
	random *rand.Rand
	unit   float32
}

func (p *puppeteer) numbers(count int, size float32) []float32 {
	numbers := make([]float32, count)
	for i := range numbers {
		numbers[i] = size * (2*p.random.Float32() - 1)
	}
	return numbers
}

// lump returns a closed primitive of four vertices, with two morph targets.
func (p *puppeteer) lump(size float32) Object {
	target := func() Object { return Object{"POSITION": p.Accessor("VEC3", p.numbers(12, size/2))} }
	return Object{
		"indices": p.Accessor("SCALAR", []uint16{0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2}),
		"targets": []Object{target(), target()},
		"attributes": Object{
			"POSITION": p.Accessor("VEC3", p.numbers(12, size)),
			"NORMAL":   p.Accessor("VEC3", slices.Repeat([]float32{0, 0, 1}, 4)),
		},
	}
}

// wander adds a channel that swings smoothly about a value, at a random pace and rate of keys.
func (p *puppeteer) wander(node int, path string, about []float32, swing float32) {
	interpolation := []string{"LINEAR", "LINEAR", "LINEAR", "STEP", "CUBICSPLINE"}[p.random.IntN(5)]
	keyCount := []int{2, 5, 61, 61, 240}[p.random.IntN(5)]
	phases, paces := p.numbers(len(about), 3), p.numbers(len(about), 3)
	var times, values []float32
	for key := range keyCount {
		time := 2 * float32(key) / float32(keyCount-1)
		value, slope := slices.Clone(about), make([]float32, len(about))
		for i := range value {
			sine, cosine := math.Sincos(float64(phases[i] + paces[i]*time))
			value[i] += swing * float32(sine)
			slope[i] = swing * paces[i] * float32(cosine)
		}
		if path == "rotation" {
			geometry.Normalize(value)
		}
		if interpolation == "CUBICSPLINE" {
			value = slices.Concat(slope, value, slope)
		}
		times = append(times, time)
		values = append(values, value...)
	}
	addChannel(p.Model, node, path, interpolation, times, values)
}

// puppet returns long chains of joints that turn, slide and grow. They carry rigid meshes and a skinned one.
func puppet(seed uint64) *Model {
	const jointCount = 14
	p := &puppeteer{Model: NewModel(), random: rand.New(rand.NewPCG(seed, 0))}
	p.unit = []float32{1, 100, 0.01}[seed%3]
	p.Add("animations", Object{"samplers": []Object{}, "channels": []Object{}})
	var joints []int
	for i := range jointCount {
		rest := randomTransform(p.random)
		rest.Translation = rest.Translation.Scale(p.unit)
		rest.Scale = geometry.Identity.Scale.Add(geometry.At(p.numbers(3, 0.2), 0))
		node := nodeAt(strconv.Itoa(i), rest)
		joints = append(joints, i)
		if i == 0 {
			p.Root(node)
		} else {
			parent := p.Get("nodes", max(i-1-p.random.IntN(2), 0))
			children, _ := parent["children"].([]int)
			parent["children"] = append(children, p.Add("nodes", node))
		}
		p.wander(i, "rotation", rest.Rotation[:], 0.6*p.random.Float32())
		if i%3 == 0 {
			p.wander(i, "translation", rest.Translation.Slice(), p.unit*p.random.Float32())
		}
		if i%5 == 4 {
			p.wander(i, "scale", rest.Scale.Slice(), 1)
		}
		if i%4 == 1 {
			node["mesh"] = p.Add("meshes", Object{"primitives": []Object{p.lump(2 * p.unit)}})
			p.wander(i, "weights", []float32{0.5, 0.5}, 0.5)
		}
	}
	skinned := p.lump(3 * p.unit)
	attributes(skinned)["JOINTS_0"] = p.Accessor("VEC4", []uint8{13, 0, 0, 0, 12, 6, 0, 0, 3, 4, 5, 6, 11, 0, 0, 0})
	weights := []float32{1, 0, 0, 0, 0.7, 0.3, 0, 0, 0.1, 0.2, 0.3, 0.4, 1, 0, 0, 0}
	attributes(skinned)["WEIGHTS_0"] = p.Accessor("VEC4", weights)
	p.Show(skinned)["skin"] = p.Add("skins", Object{"joints": joints})
	p.wander(jointCount, "weights", []float32{0.5, 0.5}, 0.5)
	return p.Model
}

func TestWebKeepsAnimatedVerticesWithinTheBound(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		exact, web := withAndWithoutWeb(t, puppet(seed).GLB(), []pack.Target{pack.Current, pack.Studio}[seed%2])
		before, after := exact.player("scene"), web.player("scene")
		// Using none of the bound would mean that the reduction does nothing, or that this test sees nothing.
		if stray := worstStray(before, after, 499); stray > animationBound || stray < animationBound/10 {
			t.Errorf("seed %d: a vertex strays by 1/%.0f of the model's size", seed, 1/stray)
		}
		if after.keyCount() >= before.keyCount() {
			t.Errorf("seed %d: %d keys are left of %d", seed, after.keyCount(), before.keyCount())
		}
	}
}

func TestWebRoundsSamplesInBinaryWithinTheBound(t *testing.T) {
	t.Parallel()
	p := newProject(t, Files{"m.glb": puppet(0).GLB()})
	exact := p.cook(pack.Current).player("scene")
	p.Profile = "web"
	p.LoaderFeatures = pack.ClipSamples
	web := p.cook(pack.Current).player("scene")
	if stray := worstStray(exact, web, 499); stray > animationBound {
		t.Errorf("a vertex strays by 1/%.0f of the model's size", 1/stray)
	}
	var short, all int
	for _, channels := range web.clips {
		for _, channel := range channels {
			for _, value := range channel.values {
				all++
				if math.Float32bits(value)&0xff == 0 {
					short++
				}
			}
		}
	}
	if short < all*9/10 {
		t.Errorf("only %d of %d numbers end in a byte of zeros", short, all)
	}
}

func TestWebKeepsARealCharacterWithinTheBound(t *testing.T) {
	glb, err := os.ReadFile(os.Getenv("PACKCOOK_TEST_CHARACTER"))
	if err != nil {
		t.Skip("PACKCOOK_TEST_CHARACTER names no animated .glb file")
	}
	exact, web := withAndWithoutWeb(t, string(glb), pack.Studio)
	for key := range exact.assets {
		if !strings.HasPrefix(key, "scene") {
			continue
		}
		stray := worstStray(exact.player(key), web.player(key), 47)
		t.Logf("%s: a vertex strays by 1/%.0f of the model's size", key, 1/stray)
		if stray > animationBound {
			t.Fail()
		}
	}
}

// slide returns the keys of a steady move along X, with a wobble in Y.
func slide(wobble float64) (times, values []float32) {
	for key := range 101 {
		times = append(times, float32(key)/100)
		values = append(values, float32(key)/100, float32(wobble*math.Sin(float64(key)/4)), 0)
	}
	return times, values
}

func TestWebKeepsAConstantChannelAsOneKey(t *testing.T) {
	t.Parallel()
	m := NewModel()
	m.Show(m.Quad())
	times, values := slide(0)
	animate(m, 0, "translation", "LINEAR", times, values)
	// This one equals the rest pose, and is still needed to undo what another clip did.
	addChannel(m, 0, "scale", "LINEAR", []float32{0, 1, 3}, []float32{1, 1.0000001, 1, 1, 1, 0.9999999, 1, 1, 1})
	_, web := withAndWithoutWeb(t, m.GLB(), pack.Current)
	want := `[[0,1],[0,0,0,1,0,0],[0],[1,1,1],3]`
	var got []any
	for channel := range 2 {
		got = append(
			got,
			At(web.curve("animation-clip", channel), "input"),
			At(web.curve("animation-clip", channel), "output"),
		)
	}
	got = append(got, At(web.payload("animation-clip"), "duration"))
	if text := strings.Join(strings.Fields(JSON(got)), ""); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestWebMeasuresASmallThingInALargeLevelByItself(t *testing.T) {
	t.Parallel()
	m := NewModel()
	m.Show(m.Quad())
	m.Show(m.Quad())["scale"] = []int{1000, 1000, 1000}
	times, values := slide(0.05)
	animate(m, 0, "translation", "LINEAR", times, values)
	exact, web := withAndWithoutWeb(t, m.GLB(), pack.Current)
	if stray := 1000 * worstStray(exact.player("scene"), web.player("scene"), 200); stray > animationBound {
		t.Errorf("the small quad strays by 1/%.0f of its size", 1/stray)
	}
}

func TestWebKeepsTheKeysThatMoveACamera(t *testing.T) {
	t.Parallel()
	m := NewModel()
	camera := m.Add("cameras", Object{"type": "perspective", "perspective": Object{"yfov": 1, "znear": 1}})
	m.Show(m.Quad())["children"] = []int{m.Add("nodes", Object{"camera": camera})}
	times, values := slide(0.0001)
	animate(m, 0, "translation", "LINEAR", times, values)
	_, web := withAndWithoutWeb(t, m.GLB(), pack.Current)
	if got := floats(At(web.curve("animation-clip", 0), "output")); !slices.Equal(got, values) {
		t.Errorf("the keys have changed to %v", got)
	}
}

func TestWebRoundsAMeshLessIfAClipEnlargesIt(t *testing.T) {
	t.Parallel()
	m := surfaceModel(globe(12), false)
	animate(m, 0, "scale", "LINEAR", []float32{0, 1}, []float32{1, 1, 1, 100, 100, 100})
	exact, web := withAndWithoutWeb(t, m.GLB(), pack.Current)
	if stray := worstStray(exact.player("scene"), web.player("scene"), 4); stray > animationBound {
		t.Errorf("a vertex strays by 1/%.0f of the model's size", 1/stray)
	}
}

func TestNumbersTakeTheirShortestExactForm(t *testing.T) {
	t.Parallel()
	const third, shortest = float32(1) / 3, "0.33333334"
	m := NewModel()
	quad := skinnedQuad(m)
	attributes(quad)["POSITION"] = m.Accessor("VEC3", []float32{0, 0, 0, third, 0, 0, third, third, 0, 0, third, 0})
	quad["material"] = m.Add("materials", Object{"pbrMetallicRoughness": Object{"metallicFactor": float64(third)}})
	skin := chain(m, 2)
	m.Get("skins", skin)["inverseBindMatrices"] = m.Accessor("MAT4", slices.Repeat([]float32{third}, 32))
	m.Show(quad)["skin"] = skin
	m.Get("nodes", 0)["translation"] = []float64{float64(third), 0, 0}
	animate(m, 0, "translation", "LINEAR", []float32{0, third}, []float32{0, 0, 0, third, 0, 0})
	for _, c := range newProject(t, Files{"m.glb": m.GLB()}).cookBoth() {
		texts := map[string]string{"mesh": JSON(c.mesh("mesh").facts)}
		for _, key := range []string{"scene", "material", "skeleton", "animation-clip"} {
			texts[key] = JSON(c.payload(key))
		}
		for key, text := range texts {
			if count := strings.Count(text, "0.333"); count == 0 || strings.Count(text, shortest) != count ||
				strings.Contains(text, shortest+"3") {
				t.Errorf("studio %t: %s does not write a third as %s: %s", c.studio, key, shortest, text)
			}
		}
	}
}
