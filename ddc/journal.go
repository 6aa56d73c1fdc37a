package ddc

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/packcook/packcook/internal/sys/disk"
)

// A transaction is one line of the journal, after its checksum. It holds whole heads, and applies all or none.
type transaction struct {
	Next  uint64       `json:"next"`
	Heads []headRecord `json:"heads,omitzero"`
	// Seal says that all before it was synced. A bad line before a seal is
	// damage. One with no seal after it is where a crash ended the journal.
	Seal bool `json:"seal,omitzero"`
}

func (t transaction) append(dst []byte) []byte {
	text, _ := json.Marshal(t) // plain data always marshals
	return fmt.Appendf(dst, "\n%08x %s\n", crc32.Checksum(text, castagnoli), text)
}

func parseTransaction(line []byte) (t transaction, ok bool) {
	sum, text, _ := bytes.Cut(bytes.TrimSuffix(line, []byte("\n")), []byte(" "))
	ok = bytes.HasSuffix(line, []byte("\n")) && string(sum) == fmt.Sprintf("%08x", crc32.Checksum(text, castagnoli)) && json.Unmarshal(text, &t) == nil
	return t, ok
}

// A journal mirrors the heads file of a scope.
type journal struct {
	log
	heads   map[string]headRecord
	next    uint64 // the next generation
	written int    // heads in the file, superseded ones included
	// damaged means that any head which was last written before the damage is unknown. heads has only the others.
	damaged bool
}

func (j *journal) refresh() error {
	fresh, restarted, err := j.read()
	if restarted {
		*j = journal{log: j.log, heads: map[string]headRecord{}, next: 1}
	}
	lastSeal, read := bytes.LastIndex(fresh, []byte(`"seal":true}`)), 0
	for line := range bytes.Lines(fresh) {
		read += len(line)
		if t, ok := parseTransaction(line); ok {
			j.apply(t)
		} else if string(line) != "\n" && read > lastSeal {
			break
		} else if string(line) != "\n" {
			j.damaged = true
			clear(j.heads)
		}
		j.end += int64(len(line))
	}
	return err
}

func (j *journal) apply(t transaction) {
	j.next, j.written = max(j.next, t.Next), j.written+len(t.Heads)
	for _, h := range t.Heads {
		j.heads[h.GUID] = h
	}
}

// write records heads, and that the generations below next are used. The caller holds the lock and has refreshed.
func (j *journal) write(next uint64, heads ...headRecord) error {
	return j.record(transaction{Next: max(next, j.next), Heads: heads})
}

func (j *journal) record(t transaction) error {
	err := j.append(t.append(nil))
	if err == nil {
		j.apply(t)
	}
	return err
}

// sync makes all that is written outlast a loss of power.
func (j *journal) sync() error {
	if j.end == 0 {
		return nil
	} else if !j.damaged && j.written > 4*len(j.heads)+1024 && j.rewrite() == nil {
		return nil
	}
	if err := disk.Sync(j.name, filepath.Dir(j.name)); err != nil {
		return err
	}
	_ = j.record(transaction{Next: j.next, Seal: true}) // the next seal will do as well
	return nil
}

// rewrite leaves only the present heads, and so forgets any damage.
func (j *journal) rewrite() error {
	var text []byte
	for heads := range slices.Chunk(slices.Collect(maps.Values(j.heads)), 256) {
		text = transaction{Next: j.next, Heads: heads}.append(text)
	}
	return errors.Join(j.replace(transaction{Next: j.next, Seal: true}.append(text)), j.refresh())
}
