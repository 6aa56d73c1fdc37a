package action

// A plugin may remember what it has read from one cook to the next, so each of its results depends on all of that.
// A cook records it as one read, whose Ref is the ID of a probe.Memory. The links of that memory are stored as pieces:
// under the ID with only their questions, for look-ups, and under their digests with the answers, to explain a change.

import (
	"context"
	"encoding/hex"
	"errors"
	"sync"

	"github.com/packcook/packcook/cook/producer"
	"github.com/packcook/packcook/internal/engine/cooked"
	"github.com/packcook/packcook/internal/sys/probe"
	"github.com/packcook/packcook/pack"
)

// memories is what one pipeline knows of what plugins remember. Each map is keyed by a probe.Digest.
type memories struct {
	// present has the digest that the memory with an ID has now.
	present sync.Map
	// stored has the digests of the memories that are among the pieces.
	stored sync.Map
	// changes has, for the digest of an earlier memory, the words for how it has changed, or "".
	changes sync.Map
}

var errForgotten = errors.New("no cache has the list of what its plugin had looked at")

func readOf(memory *probe.Memory) cooked.Read {
	return cooked.Read{Kind: cooked.ReadMemory, Ref: hex.EncodeToString(memory.ID[:])}
}

// shareLink returns the link under a key. If there is none yet, it stores what encode gives.
func (p *Pipeline) shareLink(
	ctx context.Context, key probe.Digest, isLocal bool, encode func() ([]byte, error),
) ([]byte, error) {
	action := producer.SubAction{Name: "plugin-memory/1", Inputs: [][]byte{key[:]}, Quick: isLocal}
	action.Run = func(context.Context) (producer.Piece, error) {
		facts, err := encode()
		return producer.Piece{Facts: facts}, err
	}
	piece, err := p.settings.Memo.share(ctx, action, p.settings.Loader, 1)
	if err != nil {
		return nil, err
	}
	return piece.Facts, nil
}

func (p *Pipeline) loadLink(ctx context.Context, key probe.Digest, isLocal bool) (probe.Link, error) {
	encoded, err := p.shareLink(ctx, key, isLocal, func() ([]byte, error) { return nil, errForgotten })
	if err != nil {
		return probe.Link{}, err
	}
	return probe.DecodeLink(encoded)
}

// storeMemory stores the links that this pipeline has not stored yet. One that is lost costs only a cook.
func (p *Pipeline) storeMemory(ctx context.Context, memory *probe.Memory) {
	ctx = context.WithoutCancel(ctx) // Other cooks count on the links that this one has taken on.
	for ; memory != nil; memory = memory.Earlier {
		if _, isStored := p.memories.stored.LoadOrStore(memory.Digest, true); isStored {
			return
		}
		_, _ = p.shareLink(ctx, memory.ID, false, func() ([]byte, error) { return memory.Questions().Encode(), nil })
		_, _ = p.shareLink(ctx, memory.Digest, true, func() ([]byte, error) { return memory.Encode(), nil })
	}
}

// memoryDigest returns the digest that the memory with a read's Ref would have if its questions were put now.
func (p *Pipeline) memoryDigest(ctx context.Context, ref string) (pack.Digest, error) {
	var id probe.Digest
	if len(ref) != hex.EncodedLen(len(id)) {
		return pack.Digest{}, errForgotten
	}
	if _, err := hex.Decode(id[:], []byte(ref)); err != nil {
		return pack.Digest{}, err
	}
	return p.answerMemory(ctx, id)
}

func (p *Pipeline) answerMemory(ctx context.Context, id probe.Digest) (digest probe.Digest, err error) {
	if id == (probe.Digest{}) {
		return digest, nil
	}
	if known, ok := p.memories.present.Load(id); ok {
		return known.(probe.Digest), nil
	}
	link, err := p.loadLink(ctx, id, false)
	if err != nil {
		return digest, err
	}
	link.EarlierDigest, err = p.answerMemory(ctx, link.EarlierID)
	for i := 0; i < len(link.Answers) && err == nil; i++ {
		link.Answers[i].Digest, err = p.answer(link.Answers[i].Question)
	}
	if err != nil {
		return digest, err
	}
	digest = link.Sum()
	p.memories.present.Store(id, digest)
	return digest, nil
}

// answer puts one of a plugin's questions again.
func (p *Pipeline) answer(question probe.Question) (probe.Digest, error) {
	view := p.sources.View()
	if view == nil {
		return probe.Digest{}, errors.New("the project is not on a disk")
	}
	return view.Answer(question)
}

// memoryChange words the first answer that has changed since a memory had this digest.
// It returns "" if it finds none, as when the result came from another machine.
func (p *Pipeline) memoryChange(ctx context.Context, digest probe.Digest) string {
	if digest == (probe.Digest{}) {
		return ""
	}
	if known, ok := p.memories.changes.Load(digest); ok {
		return known.(string)
	}
	link, err := p.loadLink(ctx, digest, true)
	if err != nil {
		return ""
	}
	words := p.memoryChange(ctx, link.EarlierDigest)
	for i := 0; i < len(link.Answers) && words == ""; i++ {
		before := link.Answers[i]
		if now, _ := p.answer(before.Question); now != before.Digest {
			words = change(readOfAnswer(before.Question, before.Digest), readOfAnswer(before.Question, now))
		}
	}
	p.memories.changes.Store(digest, words)
	return words
}

func readOfAnswer(question probe.Question, digest probe.Digest) cooked.Read {
	return cooked.Read{Kind: cooked.ReadProbe, Ref: question.Key(), Digest: digest}
}

func (e *environment) View() *probe.View { return e.reader.pipeline.sources.View() }

func (e *environment) Depend(question probe.Question) { e.read(readOfAnswer(question, probe.Digest{})) }

func (e *environment) DependOnMemory(memory *probe.Memory) {
	if memory == nil {
		return
	}
	pipeline := e.reader.pipeline
	pipeline.storeMemory(e.ctx, memory)
	pipeline.memories.present.Store(memory.ID, memory.Digest)
	e.read(readOf(memory))
}
