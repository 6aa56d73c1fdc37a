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

	"github.com/packcook/packcook/ddc/internal/logfile"
	"github.com/packcook/packcook/internal/sys/disk"
)

// A transaction is one line of the journal, after its checksum. It holds whole heads, and applies all or none.
type transaction struct {
	// Next is the lowest generation that has not been given out.
	Next  uint64       `json:"next"`
	Heads []headRecord `json:"heads,omitzero"`
	// Seal says that everything before it was synced. So a bad line before a seal is damage, while one with no seal
	// after it is only where a crash ended the journal.
	Seal bool `json:"seal,omitzero"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(text []byte) string { return fmt.Sprintf("%08x", crc32.Checksum(text, castagnoli)) }

// append starts with a line break too, so that damage to one break costs only one transaction.
func (t transaction) append(dst []byte) []byte {
	text, _ := json.Marshal(t) // Its strings have been checked, and the rest always marshals.
	return fmt.Appendf(dst, "\n%s %s\n", checksum(text), text)
}

func parseTransaction(line []byte) (t transaction, ok bool) {
	line, complete := bytes.CutSuffix(line, []byte("\n"))
	sum, text, _ := bytes.Cut(line, []byte(" "))
	if !complete || string(sum) != checksum(text) {
		return t, false
	}
	err := json.Unmarshal(text, &t)
	return t, err == nil
}

// A journal mirrors the heads file of a scope. Whoever writes to it holds the heads' lock, and has refreshed it since.
type journal struct {
	file  logfile.Log
	heads map[string]headRecord
	// next is the lowest generation that has not been given out.
	next uint64
	// written counts the heads in the file, superseded ones included.
	written int
	// damaged says that any head which was last written before the damage is unknown. heads has only the others.
	damaged bool
}

// refresh reads what others have added.
func (j *journal) refresh() error {
	fresh, restarted, err := j.file.Read()
	if restarted {
		*j = journal{file: j.file, heads: map[string]headRecord{}, next: 1}
	}
	lastSeal := bytes.LastIndex(fresh, []byte(`"seal":true}`))
	read := 0
	for line := range bytes.Lines(fresh) {
		read += len(line)
		t, ok := parseTransaction(line)
		switch {
		case ok:
			j.apply(t)
		case string(line) == "\n":
		case read > lastSeal:
			return err // A crash ended the journal here, and the next write goes over the rest.
		default:
			j.damaged = true
			clear(j.heads)
		}
		j.file.Advance(len(line))
	}
	return err
}

func (j *journal) apply(t transaction) {
	j.next = max(j.next, t.Next)
	j.written += len(t.Heads)
	for _, h := range t.Heads {
		j.heads[h.GUID] = h
	}
}

func (j *journal) write(t transaction) error {
	t.Next = max(t.Next, j.next)
	if err := j.file.Append(t.append(nil)); err != nil {
		return err
	}
	j.apply(t)
	return nil
}

// writeHeads records some heads in one transaction. It writes nothing for none.
func (j *journal) writeHeads(heads []headRecord) error {
	if len(heads) == 0 {
		return nil
	}
	return j.write(transaction{Heads: heads})
}

// sync makes all that is written outlast a loss of power. A journal that is mostly superseded heads is rewritten.
func (j *journal) sync() error {
	if j.file.End() == 0 {
		return nil
	}
	cluttered := !j.damaged && j.written > 4*len(j.heads)+1024
	if cluttered && j.rewrite() == nil {
		return nil
	}
	if err := disk.Sync(j.file.Name, filepath.Dir(j.file.Name)); err != nil {
		return err
	}
	_ = j.write(transaction{Seal: true}) // If this fails, the next seal does as well.
	return nil
}

// rewrite leaves only the present heads, and so forgets any damage.
func (j *journal) rewrite() error {
	const headsPerLine = 256
	var text []byte
	for heads := range slices.Chunk(slices.Collect(maps.Values(j.heads)), headsPerLine) {
		text = transaction{Next: j.next, Heads: heads}.append(text)
	}
	text = transaction{Next: j.next, Seal: true}.append(text)
	err := j.file.Replace(text)
	return errors.Join(err, j.refresh())
}
