package source

import "testing"

func TestSeekTakesTheNearestNamesake(t *testing.T) {
	files := map[string]func() ([]byte, error){}
	for _, name := range []string{
		"a/models/near.png", "a/models/deep/er/near.png", "a/maps/wood.png", "a/Textures/Wood.PNG", "a/near.png",
		"b/textures/wood.png", "b/only.png",
	} {
		files[name] = nil
	}
	for written, want := range map[string]string{
		`..\near.png`:                    "a/near.png",
		`..\NEAR.png`:                    "a/near.png",
		`C:\Users\ann\near.png`:          "a/models/near.png",
		`..\..\..\..\near.png`:           "a/models/near.png",
		`/Users/ann/b/textures/wood.png`: "a/Textures/Wood.PNG",
		`D:\maps\wood.png`:               "a/maps/wood.png",
		`../../b/textures/wood.png`:      "b/textures/wood.png",
		`/b/only.png`:                    "b/only.png",
		`/etc/hostname`:                  "",
		``:                               "",
	} {
		if got, _ := Declared(files, nil, nil).Seek("a/models/m.fbx", written); got != want {
			t.Errorf("%s gave %q, want %q", written, got, want)
		}
	}
}
