package meshopt

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

type sample struct {
	Mode, Filter  string
	Count, Stride int
	Version       int
	Values        []float64
	Encoded, Want []byte
}

// referenceScript encodes each sample with the reference library, and decodes it again for the expected bytes.
const referenceScript = `
	const { MeshoptEncoder: encoder, MeshoptDecoder: decoder } = await import("meshoptimizer");
	await Promise.all([encoder.ready, decoder.ready]);
	const filters = { OCTAHEDRAL: "encodeFilterOct", QUATERNION: "encodeFilterQuat", EXPONENTIAL: "encodeFilterExp" };
	filters.COLOR = "encodeFilterColor";
	return input.map(({ Mode, Filter, Count, Stride, Values, Version }) => {
		const Integers = Mode === "ATTRIBUTES" ? Uint8Array : Stride === 2 ? Uint16Array : Uint32Array;
		const plain = filters[Filter]
			? encoder[filters[Filter]](new Float32Array(Values), Count, Stride, Stride === 4 ? 8 : 12)
			: new Uint8Array(new Integers(Values).buffer);
		const encoded = Mode === "ATTRIBUTES"
			? encoder.encodeVertexBufferLevel(plain, Count, Stride, 3, Version)
			: encoder.encodeGltfBuffer(plain, Count, Stride, Mode);
		const want = Buffer.alloc(Count * Stride);
		decoder.decodeGltfBuffer(want, Count, Stride, encoded, Mode, Filter);
		const base64 = bytes => Buffer.from(bytes).toString("base64");
		return { Mode, Filter, Count, Stride, Encoded: base64(encoded), Want: base64(want) };
	});`

// samples has every mode and filter, at sizes around those of a group and of a block.
func samples() []sample {
	random := rand.New(rand.NewPCG(1, 2))
	var cases []sample
	add := func(mode, filter string, count, stride, size int, value func(i int) float64) {
		values := make([]float64, count*size)
		for i := range values {
			values[i] = value(i)
		}
		each := sample{Mode: mode, Filter: filter, Count: count, Stride: stride, Values: values}
		for each.Version = range 2 {
			cases = append(cases, each)
		}
	}
	for _, count := range []int{3, 48, 999} {
		for _, stride := range []int{4, 12, 64, 256} {
			// Each byte of an element varies by another number of bits.
			varying := func(i int) float64 { return float64(random.IntN(1 + 1<<(i%stride%9)/2)) }
			add("ATTRIBUTES", "NONE", count, stride, stride, varying)
		}
		for _, stride := range []int{2, 4} {
			for _, reach := range []int{3, 12, 5000} {
				near := func(i int) float64 { return float64(i/3%200 + random.IntN(reach)) }
				add("TRIANGLES", "NONE", count, stride, 1, near)
				add("INDICES", "NONE", count, stride, 1, near)
			}
			add("TRIANGLES", "NONE", count, stride, 1, func(i int) float64 { return float64(i % 30) })
		}
		signed := func(int) float64 { return random.Float64() - 0.5 }
		add("ATTRIBUTES", "OCTAHEDRAL", count, 4, 4, signed)
		add("ATTRIBUTES", "OCTAHEDRAL", count, 8, 4, signed)
		add("ATTRIBUTES", "QUATERNION", count, 8, 4, signed)
		add("ATTRIBUTES", "EXPONENTIAL", count, 12, 3, signed)
		add("ATTRIBUTES", "COLOR", count, 4, 4, func(int) float64 { return random.Float64() })
		add("ATTRIBUTES", "COLOR", count, 8, 4, func(int) float64 { return random.Float64() })
		// Version 1 takes these as differences of shorts, and as changed bits that it rotates.
		add("ATTRIBUTES", "NONE", count, 4, 4, func(i int) float64 { return float64(i / 4 * 90 >> (i % 2 * 8) & 255) })
		straddling := func(i int) float64 { return float64(random.IntN(16) * []int{16, 1, 0, 0}[i%4]) }
		add("ATTRIBUTES", "NONE", count, 4, 4, straddling)
	}
	return cases
}

func TestAgainstTheReference(t *testing.T) {
	for _, c := range fixture.Node[[]sample](t, referenceScript, samples()) {
		got, err := Decode(c.Encoded, c.Count, c.Stride, c.Mode, c.Filter)
		if err != nil || !bytes.Equal(got, c.Want) && !withinOne(got, c) {
			t.Errorf("%s, %s, %d of %d bytes: %v", c.Mode, c.Filter, c.Count, c.Stride, err)
		}
		if _, err := Decode(c.Encoded[:len(c.Encoded)-1], c.Count, c.Stride, c.Mode, c.Filter); err == nil {
			t.Errorf("%s, %d of %d bytes: a short stream decoded", c.Mode, c.Count, c.Stride)
		}
	}
}

// withinOne allows the last place of rounding that the extension leaves to these filters.
func withinOne(got []byte, c sample) bool {
	width := c.Stride / 4
	for i := 0; i < len(got); i += width {
		difference := int(int8(got[i])) - int(int8(c.Want[i]))
		if width == 2 {
			difference = int(got[i]) - int(c.Want[i]) + 256*(int(int8(got[i+1]))-int(int8(c.Want[i+1])))
		}
		if difference*difference > 1 {
			return false
		}
	}
	return c.Filter == "OCTAHEDRAL" || c.Filter == "QUATERNION" || c.Filter == "COLOR"
}

func FuzzDecode(f *testing.F) {
	f.Add(append([]byte{0xa0, 1, 0xff, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0}, make([]byte, 32)...), 4, 4, byte(0))
	f.Add(append([]byte{0xe1, 0xf0, 0x0f, 0xff, 2, 0xff, 2, 2, 2}, make([]byte, 16)...), 9, 2, byte(1))
	f.Add(append([]byte{0xa1, 0xa7, 1, 2, 3, 4, 0, 0, 0}, make([]byte, 24)...), 4, 4, byte(12))
	f.Add([]byte{0xd1, 4, 5, 6, 0, 0, 0, 0}, 3, 4, byte(2))
	f.Fuzz(func(t *testing.T, data []byte, count, stride int, form byte) {
		mode := []string{"ATTRIBUTES", "TRIANGLES", "INDICES"}[form%3]
		filter := []string{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}[form/3%5]
		out, err := Decode(data, count, stride, mode, filter)
		if err == nil && len(out) != count*stride || len(out) > expansion*len(data) {
			t.Errorf("%d bytes from %d", len(out), len(data))
		}
	})
}
