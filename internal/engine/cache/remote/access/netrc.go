package access

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// A netrcEntry is the login for one machine, or for any.
type netrcEntry struct {
	machine         string
	isDefault       bool
	login, password string
}

// findInNetrc returns the user's entry for a host, or else the default one, or nil.
func findInNetrc(host string) (*netrcEntry, error) {
	home, _ := os.UserHomeDir()
	text, err := readText(cmp.Or(os.Getenv("NETRC"), filepath.Join(home, ".netrc")))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var fallback *netrcEntry
	for _, entry := range parseNetrc(string(text)) {
		if strings.EqualFold(entry.machine, host) {
			return entry, nil
		}
		if entry.isDefault && fallback == nil {
			fallback = entry
		}
	}
	return fallback, err
}

// parseNetrc reads the file as curl does. It passes over words that it does not know.
func parseNetrc(text string) (entries []*netrcEntry) {
	words := netrcWords{rest: strings.ReplaceAll(text, "\r\n", "\n")}
	entry := new(netrcEntry) // What comes before the first machine belongs to none.
	for words.rest != "" {
		switch keyword := words.next(); {
		case keyword == "machine":
			entry = &netrcEntry{machine: words.next()}
			entries = append(entries, entry)
		case keyword == "default":
			entry = &netrcEntry{isDefault: true}
			entries = append(entries, entry)
		case keyword == "login":
			entry.login = words.next()
		case keyword == "password":
			entry.password = words.next()
		case keyword == "account":
			words.next()
		case keyword == "macdef":
			words.skipPast("\n\n")
		case strings.HasPrefix(keyword, "#"):
			words.skipPast("\n")
		}
	}
	return entries
}

type netrcWords struct{ rest string }

func (w *netrcWords) skipPast(end string) { _, w.rest, _ = strings.Cut(w.rest, end) }

// next returns a word, or the text between two quotation marks.
func (w *netrcWords) next() (word string) {
	w.rest = strings.TrimLeftFunc(w.rest, unicode.IsSpace)
	if strings.HasPrefix(w.rest, `"`) {
		return w.quoted()
	}
	end := strings.IndexFunc(w.rest, unicode.IsSpace)
	if end < 0 {
		end = len(w.rest)
	}
	word, w.rest = w.rest[:end], w.rest[end:]
	return word
}

var escapes = map[byte]byte{'n': '\n', 'r': '\r', 't': '\t'}

// quoted ends with the line at the latest, so that a stray mark cannot take in the passwords of other machines.
func (w *netrcWords) quoted() string {
	var word []byte
	i := 1
	for ; i < len(w.rest) && w.rest[i] != '"' && w.rest[i] != '\n'; i++ {
		char := w.rest[i]
		if char == '\\' && i+1 < len(w.rest) && w.rest[i+1] != '\n' {
			i++
			char = cmp.Or(escapes[w.rest[i]], w.rest[i])
		}
		word = append(word, char)
	}
	w.rest = w.rest[min(i+1, len(w.rest)):]
	return string(word)
}
