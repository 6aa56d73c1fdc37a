package config

// The values here are written alike in packcook.json and on the command line.

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// ParseSize reads a positive number of bytes, with an optional unit such as MB or GiB.
func ParseSize(text string) (int64, error) {
	bytes, err := humanize.ParseBytes(text)
	// The library would drop a comma, and so read a decimal "1,5GB" as 15.
	if err != nil || bytes == 0 || bytes > math.MaxInt64 || strings.Contains(text, ",") {
		return 0, errors.New("not a size such as 10GB or 512MiB")
	}
	return int64(bytes), nil
}

// ParseDuration reads a positive time with its unit.
func ParseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, errors.New("not a time such as 30s or 5m")
	}
	return duration, nil
}

// ParseKeep reads how long files are kept. Besides what ParseDuration reads, that may be whole days, as in 7d, or 0.
func ParseKeep(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if count, inDays := strings.CutSuffix(text, "d"); inDays {
		var days uint64
		days, err = strconv.ParseUint(count, 10, 16) // More days than 16 bits hold could overflow a Duration.
		duration = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || duration < 0 {
		return 0, errors.New("not a time such as 24h or 7d")
	}
	return duration, nil
}

// CheckBase refuses a base that would not stay the start of a URL's path.
func CheckBase(base string) error {
	if strings.ContainsAny(base, `?#\`) || strings.ContainsFunc(base, unicode.IsSpace) {
		return errors.New("a base may have no query, fragment, backslash or white space")
	}
	return nil
}
