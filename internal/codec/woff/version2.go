package woff

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/andybalholm/brotli"

	"github.com/packcook/packcook/internal/codec/cursor"
)

// knownTags are those that a directory names by their positions, four letters each.
const knownTags = "cmapheadhheahmtxmaxpnameOS/2postcvt fpgmglyflocaprepCFF VORGEBDT" +
	"EBLCgasphdmxkernLTSHPCLTVDMXvheavmtxBASEGDEFGPOSGSUBEBSCJSTFMATH" +
	"CBDTCBLCCOLRCPALSVG sbixacntavarbdatblocbslncvarfdscfeatfmtxfvar" +
	"gvarhstyjustlcarmortmorxopbdproptrakZapfSilfGlatGlocFeatSill"

// An entry is one table in the directory of a file of the second version.
type entry struct {
	tag string
	// length is that of the table as it is stored, which is in another form if it isTransformed.
	length        int
	isTransformed bool
}

func readEntry(r *cursor.Reader) entry {
	flags := r.Unsigned(1)
	var e entry
	if known := 4 * (flags & 0x3f); known < len(knownTags) {
		e.tag = knownTags[known:][:4]
	} else {
		e.tag = string(r.Take(4))
	}
	// The outlines are transformed by default, and the other tables are not.
	isOutlines := e.tag == "glyf" || e.tag == "loca"
	e.isTransformed = isOutlines == (flags>>6 == 0)
	e.length = readBase128(r)
	if e.isTransformed {
		e.length = readBase128(r)
	}
	return e
}

// tablesOfVersion2 reads a directory, and one Brotli stream of all the tables.
func tablesOfVersion2(data []byte) (map[string][]byte, error) {
	const flavourField, countField, headerSize = 4, 12, 48
	if string(cursor.At(data, flavourField).Take(4)) == "ttcf" {
		return nil, errors.New("a collection of web fonts, which no browser reads either")
	}
	directory := cursor.At(data, headerSize)
	var entries []entry
	total := 0
	for range cursor.At(data, countField).Unsigned(2) {
		e := readEntry(directory)
		entries = append(entries, e)
		total += e.length
	}
	if total > MaxBytes {
		return nil, errTooLarge
	}
	stream := cursor.At(readUpTo(brotli.NewReader(bytes.NewReader(directory.Rest)), total), 0)
	tables := map[string][]byte{}
	isTransformed := map[string]bool{}
	for _, e := range entries {
		tables[e.tag] = stream.Take(e.length)
		isTransformed[e.tag] = e.isTransformed
	}
	if directory.Failed || stream.Failed {
		return nil, errDamaged
	}
	if isTransformed["glyf"] {
		return tables, restoreOutlines(tables, isTransformed["hmtx"])
	}
	if isTransformed["hmtx"] {
		return nil, errDamaged
	}
	return tables, nil
}

// restoreOutlines replaces the transformed tables with those of a TrueType font.
func restoreOutlines(tables map[string][]byte, hasTransformedMetrics bool) error {
	const offsetFormatField = 50
	glyphs, err := restoreGlyphs(tables["glyf"])
	if err != nil {
		return err
	}
	if len(tables["head"]) < offsetFormatField+2 {
		return errDamaged
	}
	tables["glyf"], tables["loca"] = glyphs.outlines, glyphs.offsets
	// The glyphs are not packed as tightly as they may have been, so their offsets take the long form.
	binary.BigEndian.PutUint16(tables["head"][offsetFormatField:], 1)
	if hasTransformedMetrics {
		tables["hmtx"], err = restoreMetrics(tables["hmtx"], tables["hhea"], glyphs.leftEdges)
	}
	return err
}

// restoreMetrics puts back the side bearings that were left out because they equal the glyphs' left edges.
func restoreMetrics(transformed, header []byte, leftEdges []int) (metrics []byte, err error) {
	const advanceCountField = 34
	const lacksFirstBearings, lacksLastBearings = 1, 2
	r := cursor.At(transformed, 0)
	flags := r.Unsigned(1)
	advances := cursor.At(r.Take(2*cursor.At(header, advanceCountField).Unsigned(2)), 0)
	for _, bearing := range leftEdges {
		lacking := lacksLastBearings
		if len(advances.Rest) > 0 {
			lacking = lacksFirstBearings
			metrics = append(metrics, advances.Take(2)...)
		}
		if flags&lacking == 0 {
			bearing = r.Unsigned(2)
		}
		metrics = appendWords(metrics, bearing)
	}
	if r.Failed {
		return nil, errDamaged
	}
	return metrics, nil
}

func appendWords(data []byte, words ...int) []byte {
	for _, word := range words {
		data = binary.BigEndian.AppendUint16(data, uint16(word))
	}
	return data
}
