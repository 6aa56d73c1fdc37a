package config_test

import (
	"testing"
	"time"

	"github.com/packcook/packcook/cook/config"
)

func TestParseKeep(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{"0": 0, "0d": 0, "90m": 90 * time.Minute, "24h": day, "7d": 7 * day} {
		if got, err := config.ParseKeep(text); got != want || err != nil {
			t.Errorf("%q: got %v and %v, want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "d", "7", "-1h", "-1d", "1.5d", "1w", "999999d", "forever"} {
		if got, err := config.ParseKeep(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}
