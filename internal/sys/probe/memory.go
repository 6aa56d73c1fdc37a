package probe

import (
	"github.com/zeebo/blake3"

	"github.com/packcook/packcook/internal/codec/wire"
)

// A Memory is all the answers that a program may remember, as a chain. Each link has what the program learned since
// the link before, so a thousand results can depend on a thousand stages of it while each answer is stored once.
//
// A Memory never changes. The nil Memory is empty.
type Memory struct {
	Earlier *Memory
	Link
	// ID names the questions of the whole chain. Digest covers their answers too.
	ID, Digest Digest
}

// A Link is the newest part of a Memory, in a form that can be stored by itself.
type Link struct {
	// EarlierID and EarlierDigest are those of the link before. They are zero in the first.
	EarlierID, EarlierDigest Digest
	Answers                  []Answer
}

// With returns a memory that has some more answers.
func (m *Memory) With(answers []Answer) *Memory {
	if len(answers) == 0 {
		return m
	}
	next := &Memory{Earlier: m, Link: Link{Answers: answers}}
	if m != nil {
		next.EarlierID = m.ID
		next.EarlierDigest = m.Digest
	}
	next.ID = blake3.Sum256(next.Questions().Encode())
	next.Digest = next.Sum()
	return next
}

// Questions returns the link without its answers.
func (l Link) Questions() Link {
	blank := Link{EarlierID: l.EarlierID, Answers: make([]Answer, len(l.Answers))}
	for i, answer := range l.Answers {
		blank.Answers[i].Question = answer.Question
	}
	return blank
}

// Sum covers the questions and the answers of the link, and of all those before it.
func (l Link) Sum() Digest { return blake3.Sum256(l.Encode()) }

// Encode returns the link in a form that only the same release reads.
func (l Link) Encode() []byte { return wire.Append(nil, &l, describeLink) }

// DecodeLink reads what Encode wrote.
func DecodeLink(data []byte) (link Link, err error) {
	err = wire.Decode(data, &link, describeLink)
	return link, err
}

func describeLink(c *wire.Codec, link *Link) {
	wire.Fixed(c, link.EarlierID[:])
	wire.Fixed(c, link.EarlierDigest[:])
	wire.Slice(c, &link.Answers, describeAnswer)
}
