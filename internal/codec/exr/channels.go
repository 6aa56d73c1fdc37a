package exr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// The types of a channel's samples.
const (
	typeInteger = iota
	typeHalf
	typeFloat
)

const alphaSlot = 3

type channel struct {
	// layer is the name up to and with its last dot, and role is the rest.
	layer, role string
	sampleType  int
	// slots are the channels of the result that it fills.
	slots []int
}

// size returns the bytes of one sample.
func (c channel) size() int {
	if c.sampleType == typeHalf {
		return 2
	}
	return 4
}

func (f *File) hasAlpha() bool {
	return slices.ContainsFunc(f.channels, func(c channel) bool { return slices.Contains(c.slots, alphaSlot) })
}

func readChannels(list []byte) (channels []channel, err error) {
	r := cursor.At(list, 0)
	for name := r.Name(); name != ""; name = r.Name() {
		dot := strings.LastIndexByte(name, '.') + 1
		c := channel{layer: name[:dot], role: strings.ToUpper(name[dot:]), sampleType: r.LittleInt32()}
		r.Take(4) // This is a hint for lossy compression.
		isFull := r.LittleInt32() == 1
		isFull = r.LittleInt32() == 1 && isFull
		switch {
		case r.Failed || c.sampleType < typeInteger || c.sampleType > typeFloat:
			return nil, errHeader
		case !isFull:
			return nil, fmt.Errorf("the channel %.40q at less than full resolution", name)
		}
		channels = append(channels, c)
	}
	return channels, assignSlots(channels)
}

// assignSlots picks the channels of the picture. A picture of one channel is grey, whatever that is called.
func assignSlots(channels []channel) error {
	if len(channels) == 1 {
		channels[0].slots = []int{0, 1, 2}
		return nil
	}
	layer, ok := pictureLayer(channels)
	if !ok {
		return errors.New("no channel that is named R, G, B or Y")
	}
	slots := map[string][]int{"Y": {0, 1, 2}, "A": {alphaSlot}}
	if slices.ContainsFunc(channels, func(c channel) bool { return c.layer == layer && c.isColor() }) {
		slots = map[string][]int{"R": {0}, "G": {1}, "B": {2}, "A": {alphaSlot}}
	}
	for i, c := range channels {
		if c.layer == layer {
			channels[i].slots = slots[c.role]
		}
	}
	return nil
}

func (c channel) isColor() bool { return c.role == "R" || c.role == "G" || c.role == "B" }

// pictureLayer prefers the layer with no name, and then the one in which Blender puts the finished render.
func pictureLayer(channels []channel) (layer string, ok bool) {
	for _, c := range channels {
		switch {
		case !c.isColor() && c.role != "Y":
		case c.layer == "":
			return "", true
		case !ok || strings.HasSuffix(c.layer, "Combined."):
			layer, ok = c.layer, true
		}
	}
	return layer, ok
}
