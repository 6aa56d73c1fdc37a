package disk

import (
	"errors"
	"time"
)

// ErrInUse says that Windows refuses a step because the file is open elsewhere. It is wrapped in an *fs.PathError.
var ErrInUse = errors.New("another program has it open")

// patience is how long a step waits for another program. Virus scanners, indexers and web servers let go far sooner.
// It is shorter than the time for which one process waits for another's lock on a store.
const patience = 3 * time.Second

// whenFree repeats a step while its file is in use, until its patience ends.
func whenFree(step func() error) error {
	const longestPause = 50 * time.Millisecond
	var waited time.Duration
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		err := step()
		if !errors.Is(err, ErrInUse) || waited >= patience {
			return err
		}
		time.Sleep(pause)
		waited += pause
	}
}
