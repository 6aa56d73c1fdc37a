package ddc

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/packcook/packcook/pack"
)

// A record says where an entry lies.
type record struct {
	key          Key
	integrity    pack.Digest
	segment      id
	offset, size int64
	preambleSize uint32
}

// recordSize is fixed, and each record has a checksum, so damage costs only the records that it hits.
const recordSize = 96

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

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

func (r *record) append(dst []byte) []byte {
	start := len(dst)
	dst = append(append(append(dst, r.key[:]...), r.integrity[:]...), r.segment[:]...)
	dst = binary.LittleEndian.AppendUint64(dst, uint64(r.offset))
	dst = binary.LittleEndian.AppendUint64(dst, uint64(r.size))
	return appendChecksum(binary.LittleEndian.AppendUint32(dst, r.preambleSize), start)
}

func parseRecord(data []byte) record {
	return record{
		key: Key(data), integrity: pack.Digest(data[32:]), segment: id(data[64:]),
		offset:       int64(binary.LittleEndian.Uint64(data[72:])),
		size:         int64(binary.LittleEndian.Uint64(data[80:])),
		preambleSize: binary.LittleEndian.Uint32(data[88:]),
	}
}

// An index mirrors the index file, whose last record for a key holds.
type index struct {
	log
	records map[Key]record
	bytes   int64 // of all records read, superseded ones included
	damaged bool
}

// refresh reads what others have added.
func (x *index) refresh() error {
	fresh, restarted, err := x.read()
	if restarted {
		*x = index{log: x.log, records: make(map[Key]record, len(fresh)/recordSize)}
	}
	fresh = fresh[:len(fresh)/recordSize*recordSize] // a torn last record is overwritten by the next
	x.end += int64(len(fresh))
	x.absorb(fresh)
	return err
}

func (x *index) absorb(encoded []byte) {
	for ; len(encoded) > 0; encoded = encoded[recordSize:] {
		fields, ok := cutChecksum(encoded[:recordSize])
		if !ok {
			x.damaged = true
			continue
		}
		r := parseRecord(fields)
		x.records[r.key] = r
		x.bytes += r.size + recordSize
	}
}

// add appends records. The caller holds the store's lock and has refreshed.
func (x *index) add(records []record) error {
	encoded := encodeRecords(records)
	err := x.append(encoded)
	if err == nil {
		x.absorb(encoded)
	}
	return err
}

// replace makes records the whole index. The caller holds the store's lock.
func (x *index) replace(records []record) error {
	return errors.Join(x.log.replace(encodeRecords(records)), x.refresh())
}

func encodeRecords(records []record) []byte {
	encoded := make([]byte, 0, len(records)*recordSize)
	for i := range records {
		encoded = records[i].append(encoded)
	}
	return encoded
}

// countBySegment returns how many entries each segment has, by its file's name.
func (x *index) countBySegment() map[string]int {
	byID, byName := map[id]int{}, map[string]int{}
	for _, r := range x.records {
		byID[r.segment]++
	}
	for segment, count := range byID {
		byName[segment.String()] = count
	}
	return byName
}
