package meshbin

import "encoding/binary"

// MorphChannels are the lists that a morph target may have, in the order in which morph data holds them.
var MorphChannels = [...]struct {
	Name string
	// Size is the numbers for each vertex.
	Size int
}{{Name: "position", Size: 3}, {Name: "normal", Size: 3}, {Name: "tangent", Size: 4}}

// A Morph has the bytes of each of a morph target's MorphChannels, or nil for one that it lacks.
type Morph [len(MorphChannels)][]byte

// JoinMorphs returns the morph data of a file, and the morphTargetMasks of its JSON. A mask has a bit for each channel,
// and three places higher a bit that says the channel is all zeros and so is not stored.
func JoinMorphs(targets []Morph) (data []byte, masks []uint8) {
	for _, target := range targets {
		var mask uint8
		for channel, deltas := range target {
			if deltas == nil {
				continue
			}
			mask |= 1 << channel
			if isZero(deltas) {
				mask |= 1 << (channel + len(MorphChannels))
			} else {
				data = append(data, deltas...)
			}
		}
		masks = append(masks, mask)
	}
	return data, masks
}

func isZero(floats []byte) bool {
	for ; len(floats) >= 4; floats = floats[4:] {
		if binary.LittleEndian.Uint32(floats) != 0 {
			return false
		}
	}
	return true
}

// Morphs is the reverse of JoinMorphs. It reports false unless the masks account for exactly the file's morph data.
func (f *File) Morphs(masks []uint8) ([]Morph, bool) {
	targets := make([]Morph, len(masks))
	data := f.MorphBytes
	for i, mask := range masks {
		declared, zeros := mask&7, mask>>len(MorphChannels)
		if declared == 0 || zeros&^declared != 0 {
			return nil, false
		}
		for channel, form := range MorphChannels {
			length := 4 * form.Size * f.Vertices
			switch {
			case declared&(1<<channel) == 0:
			case zeros&(1<<channel) != 0:
				targets[i][channel] = make([]byte, length)
			case length > len(data):
				return nil, false
			default:
				targets[i][channel] = data[:length]
				data = data[length:]
			}
		}
	}
	return targets, len(data) == 0
}
