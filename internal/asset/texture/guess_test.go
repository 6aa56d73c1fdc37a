package texture_test

import (
	"image"
	"testing"

	"github.com/packcook/packcook/internal/asset/texture"
	. "github.com/packcook/packcook/internal/testkit/fixture"
)

func TestGuessing(t *testing.T) {
	photo, normals := Photo(96, 96, 1), NormalMap(96, 96, 1)
	recolour := func(from *image.NRGBA, change func(p []byte) [4]byte) *image.NRGBA {
		return paint(96, 96, func(x, y int) [4]byte { return change(from.Pix[from.PixOffset(x, y):]) })
	}
	grey := recolour(photo, func(p []byte) [4]byte { return [4]byte{p[1], p[1], p[1], 255} })
	blueless := recolour(normals, func(p []byte) [4]byte { return [4]byte{p[0], p[1], 0, 255} })
	button := paint(96, 96, func(x, y int) [4]byte { return [4]byte{byte(50 + x/4), byte(110 + y/4), 230, 255} })
	sky := paint(96, 96, func(x, y int) [4]byte { return [4]byte{byte(105 + y/4), byte(135 + x/4), 250, 255} })
	set := []string{"rock_albedo.png", "wall_normal.png", "key_d.png"}
	for _, c := range []struct {
		name    string
		picture image.Image
		want    texture.Use
	}{
		{"paper.png", normals, texture.Normal},
		{"brickNormal.png", blueless, texture.Normal},
		{"button_normal.png", button, texture.Color},
		{"button_normal.png", grey, texture.Color},
		{"sky.png", sky, texture.Color},
		{"hull_Roughness_2k.png", grey, texture.Data},
		{"hull_ORM.png", photo, texture.Data},
		{"Hull_OcclusionRoughnessMetallic.png", photo, texture.Data},
		{"occlusion_culling.png", photo, texture.Color},
		{"heightmap.png", photo, texture.Color},
		{"rock_arm.png", photo, texture.Data},
		{"robot_arm.png", photo, texture.Color},
		{"wall_metal.png", grey, texture.Data},
		{"rusty_metal.png", grey, texture.Color},
		{"key_r.png", grey, texture.Color},
		{"dirt_mask.png", grey, texture.Data},
		{"gas_mask.png", photo, texture.Color},
		{"rock_depth.png", grey, texture.Height},
		{"island_height.png", grey, texture.Height},
		{"island.png", slope(96, 96), texture.Height},
		{"hull_roughness.png", slope(96, 96), texture.Data},
		{"meadow.png", grass(128), texture.CutOut},
		{"leaves.png", CutOut(96, 96, 1), texture.CutOut},
		{"hero.png", CutOut(96, 96, 1), texture.Color},
		{"grass.png", photo, texture.Color},
		{"tiles.png", spriteSheet(64), texture.Exact},
		{"sepia.png", Photo(256, 16, 1), texture.Exact},
	} {
		source := Must(texture.Open(c.name, []byte(asPNG(c.picture))))
		if got := Must(source.Guess(c.name, texture.NewSiblings(set))); got.Use != c.want {
			t.Errorf("%s is taken for %s, because %s; want %s", c.name, got.Use, got.Reason, c.want)
		}
	}
}
