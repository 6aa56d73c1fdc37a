package typeface

import (
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/packcook/packcook/internal/codec/cursor"
	"github.com/packcook/packcook/internal/codec/woff"
)

var errCutShort = errors.New("a file that is cut short or damaged")

// tables are those of one face, by tag.
type tables map[string][]byte

// tablesOfFace also returns how many faces the file has.
func tablesOfFace(data []byte, index int) (found tables, faces int, err error) {
	isWebFont := woff.Is(data)
	offsets := []int{0}
	if !isWebFont {
		offsets, err = faceOffsets(data)
	}
	switch {
	case err != nil:
	case index >= len(offsets):
		err = FaceCountError(len(offsets))
	case isWebFont:
		found, err = woff.Tables(data)
	default:
		found, err = readTables(data, offsets[index])
	}
	return found, len(offsets), err
}

// faceOffsets returns where each face of a file lists its tables.
func faceOffsets(data []byte) ([]int, error) {
	r := cursor.At(data, 0)
	switch string(r.Take(4)) {
	case "\x00\x01\x00\x00", "true", "OTTO":
		return []int{0}, nil
	case "ttcf":
	default:
		start := data[:min(len(data), 12)]
		return nil, UnsupportedError(fmt.Sprintf("not a font, but %d bytes that start with %q", len(data), start))
	}
	r.Take(4) // the version of the collection
	var offsets []int
	for count := r.Unsigned(4); len(offsets) < count && !r.Failed; {
		offsets = append(offsets, r.Unsigned(4))
	}
	if r.Failed || len(offsets) == 0 {
		return nil, errCutShort
	}
	return offsets, nil
}

// A face's list of tables has a header, and then an entry for each.
const (
	listHeaderSize = 12
	listEntrySize  = 16
)

func readTables(data []byte, offset int) (tables, error) {
	count := cursor.At(data, offset+4).Unsigned(2)
	r := cursor.At(data, offset+listHeaderSize)
	found := tables{}
	for range count {
		tag := string(r.Take(4))
		r.Take(4) // the checksum, which many working fonts get wrong
		table := cursor.At(data, r.Unsigned(4))
		found[tag] = table.Take(r.Unsigned(4))
		if table.Failed {
			return nil, errCutShort
		}
	}
	if r.Failed {
		return nil, errCutShort
	}
	return found, nil
}

// alignedFile returns the tables as a TrueType file, each at a multiple of four bytes.
func (t tables) alignedFile() []byte {
	list := zeroTable(listHeaderSize, 0, 0, 1, 0, 0, 0, byte(len(t)))
	bodyStart := listHeaderSize + listEntrySize*len(t)
	var body []byte
	for _, tag := range slices.Sorted(maps.Keys(t)) {
		list = append(list, tag...)
		list = binary.BigEndian.AppendUint32(list, 0) // the checksum
		list = binary.BigEndian.AppendUint32(list, uint32(bodyStart+len(body)))
		list = binary.BigEndian.AppendUint32(list, uint32(len(t[tag])))
		body = append(body, t[tag]...)
		body = append(body, make([]byte, -len(body)&3)...)
	}
	return append(list, body...)
}
