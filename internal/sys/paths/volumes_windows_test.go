package paths

import "testing"

func TestAPathLeadsToAnyVolumeAndBack(t *testing.T) {
	for _, c := range []struct{ folder, name, path string }{
		{folder: `C:\work\game`, name: `C:\work\art`, path: "../art"},
		{folder: `C:\work\game`, name: `D:\art\a.png`, path: "../../../D:/art/a.png"},
		{folder: `C:\work\game`, name: `D:\`, path: "../../../D:"},
		{folder: `C:\`, name: `D:\art`, path: "../D:/art"},
		{folder: `C:\work\game`, name: `\\nas\art\a.png`, path: "../../../nas|art:/a.png"},
		{folder: `\\nas\art\game`, name: `C:\kits`, path: "../../C:/kits"},
	} {
		if got := Rel(c.folder, c.name); got != c.path {
			t.Errorf("from %s to %s is %s, want %s", c.folder, c.name, got, c.path)
		}
		if got := Join(c.folder, c.path); got != c.name {
			t.Errorf("%s leads from %s to %s, want %s", c.path, c.folder, got, c.name)
		}
	}
}

// A root may be the folder above the project, and a ref that stays under that must stay on its drive.
func TestOnlyTheWholeWayUpLeavesAVolume(t *testing.T) {
	if got := Join(`C:\work\game`, "../D:/art"); got != `C:\work\D:\art` {
		t.Errorf("it leads to %s", got)
	}
}
