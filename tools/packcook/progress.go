package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/packcook/packcook/internal/format/wording"
)

const (
	redrawEvery = 100 * time.Millisecond
	// clearLine returns the cursor to the start of its line, and erases that.
	clearLine = "\r\x1b[K"
)

// A progressLine redraws one line of a terminal. A build that ends before the first redraw shows none.
type progressLine struct {
	terminal *os.File

	mu    sync.Mutex
	last  time.Time
	shown bool
}

// progress returns the function to report to, which is nil unless a person is
// watching, and one that clears the line.
func (p *printer) progress() (report func(done, total int, path string), erase func()) {
	if p.json || !term.IsTerminal(int(p.stderr.Fd())) {
		return nil, func() {}
	}
	line := &progressLine{terminal: p.stderr, last: time.Now()}
	return line.draw, line.erase
}

func (l *progressLine) draw(done, total int, path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.last) < redrawEvery {
		return
	}
	text := []rune(fmt.Sprintf("[%d/%d] %s", done, total, wording.Printable(path)))
	if width, _, err := term.GetSize(int(l.terminal.Fd())); err == nil && width > 1 {
		text = text[:min(len(text), width-1)] // a line that wrapped could not be erased
	}
	fmt.Fprint(l.terminal, clearLine, string(text))
	l.last = time.Now()
	l.shown = true
}

func (l *progressLine) erase() {
	if l.shown {
		fmt.Fprint(l.terminal, clearLine)
	}
}
