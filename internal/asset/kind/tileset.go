package kind

import (
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func checkTileset(s *subject) { s.payloadAndCopy((*subject).tileset) }

func (s *subject) tileset(tileset jsondoc.Value) {
	atlases, regions, tiles := tileset.Get("atlases"), tileset.Get("regions"), tileset.Get("tiles")
	s.atlases(atlases)
	for _, field := range []string{"tileWidth", "tileHeight"} {
		size, _ := tileset.Get(field).Float()
		s.Need(size > 0, tileset.Get(field), "a positive number")
	}
	s.Integer(tileset.Get("columns"), 1, pack.Unbounded)
	s.Integer(tileset.Get("rows"), 1, pack.Unbounded)
	atlasCount, regionCount := atlases.Len(), regions.Len()
	if sizes := tileset.Get("atlasSizes"); sizes.Exists() {
		s.Need(sizes.Len() == atlasCount, sizes, "one size for each atlas")
	}
	s.Filled(regions)
	for _, region := range regions.Items() {
		s.numberFields(region, "x", "y")
		s.Integer(region.Get("width"), 1, pack.Unbounded)
		s.Integer(region.Get("height"), 1, pack.Unbounded)
		if atlas := region.Get("atlasIndex"); atlas.Exists() {
			s.Integer(atlas, 0, atlasCount-1)
		}
	}
	s.Array(tiles)
	for _, tile := range tiles.Items() {
		s.Integer(tile.Get("regionIndex"), 0, regionCount-1)
		s.tile(tile)
	}
}

// atlases must be the strings of refs, in order: the one form that both current loaders read.
func (s *subject) atlases(atlases jsondoc.Value) {
	if !s.Filled(atlases) || !s.Need(atlases.Len() == len(s.Refs), atlases, "one atlas for each of refs") {
		return
	}
	for i, atlas := range atlases.Items() {
		if guid := s.ref(atlas, Texture); guid != (pack.GUID{}) && s.Need(guid == s.Refs[i].GUID, atlas, "the atlases in the order of refs") {
			atlas.Replace(string(guid.AppendJSON(nil)))
		}
	}
}

func (s *subject) tile(tile jsondoc.Value) {
	for field, v := range tile.Members() {
		number, isNumber := v.Float()
		switch field {
		case "widthCells", "heightCells":
			s.Need(0 < number && number <= 64, v, "a number above 0 and at most 64")
		case "pivotX", "pivotY":
			s.Need(isNumber && 0 <= number && number <= 1, v, "a number from 0 to 1")
		case "collider":
			switch s.OneOf(v.Get("type"), "none", "rect", "polygon") {
			case "rect":
				s.unitVector(v.Get("rect"), 4)
			case "polygon":
				s.Need(v.Get("points").Len() >= 3, v.Get("points"), "at least three points")
				for _, point := range v.Get("points").Items() {
					s.unitVector(point, 2)
				}
			}
		}
	}
}

func (s *subject) unitVector(v jsondoc.Value, length int) {
	s.vector(v, length)
	for _, item := range v.Items() {
		number, _ := item.Float()
		s.Need(0 <= number && number <= 1, item, "a number from 0 to 1")
	}
}
