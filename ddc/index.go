package ddc

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"github.com/packcook/packcook/pack"
)

// An id names a segment, or one lifetime of the index file.
type id [8]byte

func newID() (fresh id) {
	rand.Read(fresh[:])
	return fresh
}

func (i id) String() string { return hex.EncodeToString(i[:]) }

// A record says where an entry lies.
type record struct {
	key          Key
	integrity    pack.Digest
	segment      id
	offset, size int64
	headSize     uint32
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
	return appendChecksum(binary.LittleEndian.AppendUint32(dst, r.headSize), start)
}

func parseRecord(data []byte) record {
	return record{
		key: Key(data), integrity: pack.Digest(data[32:]), segment: id(data[64:]),
		offset:   int64(binary.LittleEndian.Uint64(data[72:])),
		size:     int64(binary.LittleEndian.Uint64(data[80:])),
		headSize: binary.LittleEndian.Uint32(data[88:]),
	}
}

// An index mirrors the index file: an id, then records, of which the last for
// a key holds. The file only grows until it is replaced under a new id, so a
// reader needs no lock and reads each record once.
type index struct {
	name    string
	id      id
	end     int64 // how much of the file has been read; 0 if it has no id yet
	records map[Key]record
	bytes   int64 // of all records read, superseded ones included
	damaged bool
}

// refresh reads what others have added.
func (x *index) refresh() error {
	var current id
	file, err := os.Open(x.name)
	if errors.Is(err, fs.ErrNotExist) {
		*x = index{name: x.name, records: map[Key]record{}}
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if _, err := file.ReadAt(current[:], 0); errors.Is(err, io.EOF) {
		*x = index{name: x.name, records: map[Key]record{}}
		return nil
	} else if err != nil {
		return err
	}
	if current != x.id || x.end == 0 || info.Size() < x.end {
		*x = index{name: x.name, id: current, end: int64(len(current)), records: make(map[Key]record, info.Size()/recordSize)}
	}
	fresh := make([]byte, (info.Size()-x.end)/recordSize*recordSize) // a torn last record is overwritten by the next
	if _, err := file.ReadAt(fresh, x.end); err != nil {
		return err
	}
	x.absorb(fresh)
	return nil
}

func (x *index) absorb(encoded []byte) {
	x.end += int64(len(encoded))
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
	if x.end == 0 {
		return x.replace(records)
	}
	encoded := encodeRecords(nil, records)
	file, err := os.OpenFile(x.name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(encoded, x.end)
	if err = errors.Join(err, file.Close()); err == nil {
		x.absorb(encoded)
	}
	return err
}

// replace makes records the whole index. The caller holds the store's lock.
func (x *index) replace(records []record) error {
	fresh := newID()
	if err := replaceFile(x.name, x.name+".new", encodeRecords(bytes.Clone(fresh[:]), records)); err != nil {
		return err
	}
	return x.refresh()
}

func encodeRecords(dst []byte, records []record) []byte {
	for i := range records {
		dst = records[i].append(dst)
	}
	return dst
}

func replaceFile(name, temporary string, data []byte) error {
	err := os.WriteFile(temporary, data, 0o666)
	if err == nil {
		err = os.Rename(temporary, name)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return err
}
