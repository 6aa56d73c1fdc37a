package probe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/packcook/packcook/internal/sys/paths"
	"github.com/packcook/packcook/internal/sys/stamp"
)

// A Project is what a View needs of the code that reads a project's files.
type Project struct {
	// Dir is its absolute name, with symbolic links followed.
	Dir string
	// Opened is when the present pass began.
	Opened time.Time
	// Content gives the digest of a regular file as it counts, by its path in the project.
	Content func(path string) (Digest, error)
	// IsText reports whether what a file counts as may differ from its bytes.
	IsText func(path string) bool
	// Observe is told the absolute name of each file before a result depends on it.
	Observe func(name string)
}

// A View is the machine as one pass sees it. It answers each question once, so all the cooks and look-ups of that pass
// agree. It is safe for concurrent use.
type View struct {
	project Project
	// replies has a func() reply for each Question.
	replies sync.Map
}

// A reply is an answer, with the witness of the file from just before the answer was found.
type reply struct {
	digest  Digest
	witness string
	err     error
}

// NewView returns a view that has answered nothing yet.
func NewView(project Project) *View { return &View{project: project} }

// ViewOf returns a view of the project in a folder, for use before any pass. Each file counts as it is stored.
func ViewOf(dir string) *View {
	dir, _ = filepath.Abs(dir)
	dir, _ = paths.Resolve(dir) // No plugin starts in a folder that is gone.
	return NewView(Project{
		Dir:     dir,
		Opened:  time.Now(),
		Content: func(path string) (Digest, error) { return storedBytes(paths.Join(dir, path)) },
		IsText:  func(string) bool { return false },
		Observe: func(string) {},
	})
}

// Dir returns the project's absolute name, with symbolic links followed.
func (v *View) Dir() string { return v.project.Dir }

// Answer returns the digest of a question's answer. The error says why there is none, in words for people.
func (v *View) Answer(question Question) (Digest, error) {
	found := v.reply(question)
	return found.digest, found.err
}

func (v *View) reply(question Question) reply {
	get, ok := v.replies.Load(question)
	if !ok {
		get, _ = v.replies.LoadOrStore(question, sync.OnceValue(func() reply { return v.find(question) }))
	}
	return get.(func() reply)()
}

func (v *View) find(question Question) reply {
	if !question.IsOfFile() {
		return reply{digest: v.askProcess(question)}
	}
	v.project.Observe(v.name(question.Watched()))
	found := reply{witness: v.witnessOf(question)}
	digest, err := v.askFile(question)
	switch {
	case err == nil:
		found.digest = digest
	case !isAbsence(err):
		found.err = fmt.Errorf("%v cannot be read", question)
	}
	return found
}

// name returns the operating system's name for a file of a question.
func (v *View) name(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return paths.Join(v.project.Dir, file)
}

// ErrChanged reports that the view's answer may not be the one that a program got.
var ErrChanged = errors.New("changed during the build")

// Confirm is Answer for a question that a program has put by now. It fails with ErrChanged unless the file was the
// same when the program looked, when the view did, and now.
func (v *View) Confirm(finding Finding) (Digest, error) {
	found := v.reply(finding.Question)
	if found.err != nil || !finding.IsOfFile() {
		return found.digest, found.err
	}
	seenByProgram := finding.Witness == found.witness
	if finding.Witness == "" {
		seenByProgram = v.isOlderThanPass(finding.Question)
	}
	if !seenByProgram || v.witnessOf(finding.Question) != found.witness {
		return found.digest, fmt.Errorf("%v %w", finding.Question, ErrChanged)
	}
	return found.digest, nil
}

const absent = "absent"

// witnessOf returns a text that an edit of a file changes. witnessOf in vite/protocol/notes.js gives the same.
func (v *View) witnessOf(question Question) string {
	info, err := os.Stat(v.name(question.Name))
	switch {
	case err != nil:
		return absent
	case !info.IsDir():
		return fmt.Sprintf("%d@%d", info.Size(), info.ModTime().UnixNano())
	case question.Ask == Type || question.Ask == Symlink:
		return "folder" // What happens in it does not matter.
	default:
		return fmt.Sprintf("folder@%d", info.ModTime().UnixNano())
	}
}

// isOlderThanPass stands in for a witness, where it is not known when a program looked.
func (v *View) isOlderThanPass(question Question) bool {
	name := v.name(question.Name)
	if file, err := stamp.Of(name); err == nil {
		return !file.ChangedSince(v.project.Opened)
	}
	info, err := os.Stat(name)
	if err != nil {
		info, err = os.Stat(filepath.Dir(name)) // Removing a file changes its folder.
	}
	return err != nil || info.ModTime().Before(v.project.Opened)
}
