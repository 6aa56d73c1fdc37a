package meshbin

import (
	"bytes"
	"testing"
)

func FuzzInspect(f *testing.F) {
	triangle := Part{Count: 3, Indices: []uint32{0, 1, 2}}
	triangle.Floats[PositionAt] = []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}
	for _, version := range []int{2, 4} {
		f.Add(Write(version, Base, []Part{triangle}, nil, []byte("{}")))
		f.Add(Write(version, Base|Skin|ExtraUVs(1), []Part{triangle}, nil, nil))
	}
	triangle.Frames = []uint32{1, 2, 0x7fc00001}
	triangle.Floats[WeightsAt] = make([]float32, 12)
	f.Add(Write(FrameVersion, Position|Frame, []Part{triangle}, make([]byte, 36), nil))
	f.Add(Write(StreamsVersion, Position|Frame|Color, []Part{triangle}, nil, nil))
	f.Add(Write(SmallWeightVersion, Base|Skin|ByteWeights, []Part{triangle}, nil, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Inspect(data)
		if err != nil {
			return
		}
		parts := []Part{Split(file.VertexBytes, file.Mask)}
		again, err := Inspect(Write(max(Version(data), 4), file.Mask, parts, file.MorphBytes, file.Facts))
		if err != nil || !bytes.Equal(again.VertexBytes, file.VertexBytes) || !bytes.Equal(again.Facts, file.Facts) {
			t.Errorf("the mesh changed when written again (%v)", err)
		}
	})
}
