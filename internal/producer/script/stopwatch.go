package script

import "time"

// A stopwatch measures how long a script itself has run, and enforces the limit on that. It stands still while the
// script waits for another cook, since that wait depends on the rest of the project and on the job count.
type stopwatch struct {
	limit   time.Duration
	alarm   *time.Timer
	counted time.Duration // up to the last pause
	resumed time.Time
}

// startStopwatch returns a running stopwatch, which calls expire if it reaches the limit.
func startStopwatch(limit time.Duration, expire func()) *stopwatch {
	return &stopwatch{limit: limit, alarm: time.AfterFunc(limit, expire), resumed: time.Now()}
}

// pause stops a running stopwatch, and returns the time that it has counted in all.
func (s *stopwatch) pause() time.Duration {
	s.alarm.Stop()
	s.counted += time.Since(s.resumed)
	return s.counted
}

func (s *stopwatch) resume() {
	s.resumed = time.Now()
	s.alarm.Reset(s.limit - s.counted)
}
