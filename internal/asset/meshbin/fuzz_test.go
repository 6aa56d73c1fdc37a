package meshbin

import (
	"bytes"
	"testing"
)

func FuzzInspect(f *testing.F) {
	triangle := Part{Count: 3, Indices: []uint32{0, 1, 2}}
	triangle.Floats[PositionAt] = []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}
	for _, version := range []int{2, 4} {
		f.Add(Write(version, Base, []Part{triangle}, []byte("{}")))
		f.Add(Write(version, Base|Skin|ExtraUVs(1), []Part{triangle}, nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Inspect(data)
		if err != nil {
			return
		}
		again, err := Inspect(Write(4, file.Mask, []Part{Split(file.VertexBytes, file.Mask)}, file.Facts))
		if err != nil || !bytes.Equal(again.VertexBytes, file.VertexBytes) || !bytes.Equal(again.Facts, file.Facts) {
			t.Errorf("the mesh changed when written again (%v)", err)
		}
	})
}
