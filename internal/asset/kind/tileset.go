package kind

import (
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

func checkTileset(s *subject) { s.payloadAndCopy((*subject).tileset) }

func (s *subject) tileset(tileset jsondoc.Value) {
	atlases := tileset.Get("atlases")
	s.atlases(atlases)
	for _, field := range []string{"tileWidth", "tileHeight"} {
		size, _ := tileset.Get(field).Float()
		s.Need(size > 0, tileset.Get(field), "a positive number")
	}
	s.Integer(tileset.Get("columns"), 1, pack.Unbounded)
	s.Integer(tileset.Get("rows"), 1, pack.Unbounded)
	atlasCount := atlases.Len()
	if sizes := tileset.Get("atlasSizes"); sizes.Exists() {
		s.Need(sizes.Len() == atlasCount, sizes, "one size for each atlas")
	}

	regions := tileset.Get("regions")
	s.Filled(regions)
	for _, region := range regions.Items() {
		s.region(region, atlasCount)
	}

	regionCount := regions.Len()
	tiles := tileset.Get("tiles")
	s.Array(tiles)
	for _, tile := range tiles.Items() {
		s.tile(tile, regionCount)
	}
}

// atlases respells the atlases as the GUIDs of refs, in order, which is the one form that both current loaders read.
func (s *subject) atlases(atlases jsondoc.Value) {
	if !s.Filled(atlases) || !s.Need(atlases.Len() == len(s.Refs), atlases, "one atlas for each of refs") {
		return
	}
	for i, atlas := range atlases.Items() {
		guid := s.ref(atlas, Texture)
		if guid != (pack.GUID{}) && s.Need(guid == s.Refs[i].GUID, atlas, "the atlases in the order of refs") {
			replaceWithGUID(atlas, guid)
		}
	}
}

func (s *subject) region(region jsondoc.Value, atlasCount int) {
	s.numberFields(region, "x", "y")
	s.Integer(region.Get("width"), 1, pack.Unbounded)
	s.Integer(region.Get("height"), 1, pack.Unbounded)
	if atlas := region.Get("atlasIndex"); atlas.Exists() {
		s.Integer(atlas, 0, atlasCount-1)
	}
}

func (s *subject) tile(tile jsondoc.Value, regionCount int) {
	s.Integer(tile.Get("regionIndex"), 0, regionCount-1)
	for field, v := range tile.Members() {
		number, isNumber := v.Float()
		switch field {
		case "widthCells", "heightCells":
			s.Need(0 < number && number <= 64, v, "a number above 0 and at most 64")
		case "pivotX", "pivotY":
			s.Need(isNumber && 0 <= number && number <= 1, v, "a number from 0 to 1")
		case "collider":
			s.collider(v)
		}
	}
}

func (s *subject) collider(collider jsondoc.Value) {
	switch s.OneOf(collider.Get("type"), "none", "rect", "polygon") {
	case "rect":
		s.fractions(collider.Get("rect"), 4)
	case "polygon":
		points := collider.Get("points")
		s.Need(points.Len() >= 3, points, "at least three points")
		for _, point := range points.Items() {
			s.fractions(point, 2)
		}
	}
}

// fractions tests for an array of exactly length numbers from 0 to 1.
func (s *subject) fractions(v jsondoc.Value, length int) {
	s.vector(v, length)
	for _, item := range v.Items() {
		number, _ := item.Float()
		s.Need(0 <= number && number <= 1, item, "a number from 0 to 1")
	}
}

func produceTileset(p *production) {
	convert(p.source, "atlases", each(func(atlas any) any {
		if guid, ok := refAt(p.Refs, atlas); ok {
			return guid.String()
		}
		return p.text(atlas)
	}))
	jsonCopy(p)
}
