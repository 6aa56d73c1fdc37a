// Package probe puts to the machine the questions that another program has put, and gives each answer as a digest.
//
// A plugin reads files and environment variables for itself, and reports only what it asked. A View answers those
// questions when the plugin's result is made, and again when that result is looked up. If the digests are the same,
// the plugin would learn the same. No answer is ever kept in any other form, so none can leak into a cache.
package probe

import (
	"strings"

	"github.com/packcook/packcook/internal/codec/wire"
)

// An Ask is what a question wants to know. vite/protocol/notes.js has the same names.
type Ask string

// These ask about a file or a folder.
const (
	// Content is that of a file as it counts in a key, where text has one encoding and one kind of line end.
	Content Ask = "content"
	// Bytes are those of a file as it is stored.
	Bytes Ask = "bytes"
	// Package is the fields of a package.json that decide how modules resolve.
	Package Ask = "package"
	// Type tells a file from a folder, with symbolic links followed.
	Type Ask = "type"
	Size Ask = "size"
	// Status is the size, the times, the inode and the permissions.
	Status Ask = "status"
	// Symlink is Type without following a link, and then what the link says.
	Symlink Ask = "link"
	// Target is where a name leads once every link in it is followed.
	Target Ask = "target"
	// Listing is the names and the types of a folder's entries.
	Listing Ask = "listing"
)

// These ask about the process. Only the first two have a name.
const (
	Variable Ask = "variable"
	// Defined is whether an environment variable is set.
	Defined Ask = "defined"
	// Variables is the names of all environment variables.
	Variables Ask = "variables"
	// Place is the project's absolute name.
	Place Ask = "place"
	// System is the operating system and the kind of CPU.
	System Ask = "system"
)

// A Question is one thing that a program has asked.
type Question struct {
	Ask Ask
	// Name is that of a variable or of a file. A file's has slashes, and is absolute or relative to the project.
	Name string
}

// A Finding is a question as a program reports it.
type Finding struct {
	Question
	// Witness is a mark of the file as the program saw it, or "" if the program took none.
	Witness string
}

// A Digest stands for an answer. That of something absent is zero.
type Digest = [32]byte

// An Answer is a question with what it found.
type Answer struct {
	Question
	Digest Digest
}

// IsOfFile reports whether the question is about a file or a folder.
func (q Question) IsOfFile() bool {
	switch q.Ask {
	case Variable, Defined, Variables, Place, System:
		return false
	}
	return true
}

// Watched returns what a watcher must be given to notice a change of the answer, for a question about a file.
func (q Question) Watched() string {
	if q.Ask == Listing {
		return q.Name + "/*"
	}
	return q.Name
}

// Key returns the question as one text, which ParseKey reads.
func (q Question) Key() string { return string(q.Ask) + " " + q.Name }

// ParseKey reads what Key wrote.
func ParseKey(key string) Question {
	ask, name, _ := strings.Cut(key, " ")
	return Question{Ask: Ask(ask), Name: name}
}

// String names what was asked about, for people.
func (q Question) String() string {
	switch q.Ask {
	case Listing:
		return "the list of the files in " + q.Name
	case Variable, Defined:
		return "the environment variable " + q.Name
	case Variables:
		return "the list of environment variables"
	case Place:
		return "the project's location"
	case System:
		return "the kind of machine"
	default:
		return q.Name
	}
}

func describeAnswer(c *wire.Codec, answer *Answer) {
	wire.String(c, &answer.Ask)
	wire.String(c, &answer.Name)
	wire.Fixed(c, answer.Digest[:])
}
