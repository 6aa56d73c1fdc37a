package stamp

import (
	"testing"
	"time"
)

func TestADiskWithNoChangeTimeVouchesForNothing(t *testing.T) {
	lastYear := time.Now().AddDate(-1, 0, 0).Truncate(time.Second)
	for disk, c := range map[string]struct {
		changed time.Time
		trusted bool
	}{
		"ext4":  {changed: lastYear.Add(123_456_789), trusted: true},
		"NTFS":  {changed: lastYear.Add(123_456_700), trusted: true},
		"exFAT": {changed: lastYear.Add(120 * time.Millisecond)},
		"FAT":   {changed: lastYear},
		"none":  {changed: time.Unix(0, 0)},
	} {
		s := Stamp{Size: 1, Modified: c.changed.UnixNano(), Changed: c.changed.UnixNano(), Inode: 1}
		if s.Settle() != c.trusted {
			t.Errorf("%s: want Settle to give %v", disk, c.trusted)
		}
		if s.ChangedSince(time.Now()) {
			t.Errorf("%s: an old file counts as saved during a build", disk)
		}
	}
}
