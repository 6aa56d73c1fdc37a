package store

import (
	"encoding/binary"
	"hash/crc32"
)

// A record is the unit of the index file. There are three sorts:
//
//   - An entry's record has its key, its integrity, its span and the size of its preamble, which is never 0.
//   - Just before it comes a link for each of the entry's blobs, with the entry's key and the blob's SHA-256 and span.
//   - An end mark has only an empty span at the end of a segment. It is written where no other record reaches that
//     far, so that the index alone tells how much space the segments take.
type record struct {
	key    Key
	digest [32]byte
	span
	preambleSize uint32
}

// recordSize is fixed, and each record has a checksum, so damage costs only the records that it hits.
const recordSize = 96

func (r *record) isEntry() bool { return r.preambleSize > 0 }
func (r *record) isLink() bool  { return !r.isEntry() && r.size > 0 }

func (r *record) append(dst []byte) []byte {
	start := len(dst)
	dst = append(dst, r.key[:]...)
	dst = append(dst, r.digest[:]...)
	dst = append(dst, r.segment[:]...)
	dst = binary.LittleEndian.AppendUint64(dst, uint64(r.offset))
	dst = binary.LittleEndian.AppendUint64(dst, uint64(r.size))
	dst = binary.LittleEndian.AppendUint32(dst, r.preambleSize)
	return appendChecksum(dst, start)
}

// parse reads the fields of a record, without looking at its checksum.
func (r *record) parse(data []byte) {
	r.key = Key(data)
	r.digest = [32]byte(data[32:])
	r.segment = id(data[64:])
	r.offset = int64(binary.LittleEndian.Uint64(data[72:]))
	r.size = int64(binary.LittleEndian.Uint64(data[80:]))
	r.preambleSize = binary.LittleEndian.Uint32(data[88:])
}

// encode returns the records of a table. segmentSizes has the lengths of the segments that may need an end mark.
func (t *table) encode(segmentSizes map[id]int64) []byte {
	encoded := make([]byte, 0, (len(t.slots)+len(t.blobs))*recordSize)
	reached := map[id]int64{}
	add := func(r record) {
		encoded = r.append(encoded)
		reached[r.segment] = max(reached[r.segment], r.end())
	}
	for i := range t.slots {
		entry := &t.slots[i]
		for _, digest := range entry.blobs {
			add(record{key: entry.key, digest: digest, span: t.blobs[digest]})
		}
		add(record{key: entry.key, digest: entry.integrity, span: entry.span, preambleSize: entry.preambleSize})
	}
	for segment, end := range reached {
		if size := segmentSizes[segment]; size > end {
			mark := record{span: span{segment: segment, offset: size}}
			encoded = mark.append(encoded)
		}
	}
	return encoded
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// appendChecksum appends the checksum of dst[start:].
func appendChecksum(dst []byte, start int) []byte {
	return binary.LittleEndian.AppendUint32(dst, crc32.Checksum(dst[start:], castagnoli))
}

// cutChecksum returns what precedes a checksum that matches it.
func cutChecksum(data []byte) ([]byte, bool) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, false
	}
	return data[:end], true
}
