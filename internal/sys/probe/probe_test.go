package probe

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/packcook/packcook/internal/testkit/fixture"
)

func TestEveryFieldOfAMemoryIsInItsDigest(t *testing.T) {
	answer := Answer{Question: Question{Ask: Content, Name: "a"}, Digest: Digest{1}}
	memoryOf := func(earlier, later Answer) *Memory {
		return (*Memory)(nil).With([]Answer{earlier}).With([]Answer{later})
	}
	original := memoryOf(answer, answer)
	edits := map[string]func(*Answer){
		"Ask":    func(a *Answer) { a.Ask = Bytes },
		"Name":   func(a *Answer) { a.Name = "b" },
		"Digest": func(a *Answer) { a.Digest = Digest{2} },
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Answer]()) {
		if field.Anonymous {
			continue
		}
		edited := answer
		edits[field.Name](&edited) // A new field needs an edit.
		for _, other := range []*Memory{memoryOf(edited, answer), memoryOf(answer, edited)} {
			keepsID := other.ID == original.ID
			if other.Digest == original.Digest || keepsID != (field.Name == "Digest") {
				t.Errorf("another %s gives %+v", field.Name, other)
			}
		}
	}
}

func FuzzDecodeLink(f *testing.F) {
	f.Add(Link{EarlierID: Digest{1}, Answers: []Answer{{Question: Question{Ask: Type, Name: "a"}}}}.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		fixture.Recodes(t, data, func(data []byte) ([]byte, error) {
			link, err := DecodeLink(data)
			return link.Encode(), err
		})
	})
}

func TestAnEditBetweenAnyTwoLooksIsNotConfirmed(t *testing.T) {
	for _, c := range []struct {
		order     string
		confirmed bool
	}{
		{order: "epv", confirmed: true},
		{order: "evp", confirmed: true},
		{order: "pev"},
		{order: "vep"},
		{order: "vpe"},
	} {
		dir := t.TempDir()
		fixture.Files{"a": "1"}.Write(dir)
		view := NewView(Project{Dir: dir, Observe: func(string) {}})
		finding := Finding{Question: Question{Ask: Size, Name: "a"}}
		// The program, the view and an editor each take one step.
		for _, step := range c.order {
			switch step {
			case 'p':
				finding.Witness = view.witnessOf(finding.Question)
			case 'v':
				fixture.Must(view.Answer(finding.Question))
			case 'e':
				fixture.Files{"a": "22"}.Write(dir)
			}
		}
		if _, err := view.Confirm(finding); errors.Is(err, ErrChanged) == c.confirmed {
			t.Errorf("%s: got %v", c.order, err)
		}
	}
}

func TestWithNoWitnessAFileMustBeOlderThanThePass(t *testing.T) {
	dir := t.TempDir()
	fixture.Files{"a": "1", "sub/gone": ""}.Write(dir)
	fixture.Check(os.Remove(filepath.Join(dir, "sub/gone")))
	for _, name := range []string{"a", "sub/gone"} {
		for start, want := range map[time.Duration]error{-time.Minute: ErrChanged, time.Minute: nil} {
			view := NewView(Project{Dir: dir, Opened: time.Now().Add(start), Observe: func(string) {}})
			if _, err := view.Confirm(Finding{Question: Question{Ask: Size, Name: name}}); !errors.Is(err, want) {
				t.Errorf("%s, in a pass that starts in %v: got %v", name, start, err)
			}
		}
	}
}
