package kind

import (
	"fmt"

	"github.com/packcook/packcook/internal/format/diag"
	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// The methods of this file check a payload value that names another asset. Each takes the kinds which that asset may
// have, as in pack.Ref, and returns its GUID, or the zero GUID after a fault.

// ref accepts a ref index or a GUID.
func (s *subject) ref(v jsondoc.Value, kinds string) pack.GUID {
	switch v.Type() {
	case jsondoc.Number:
		return s.refByIndex(v, kinds)
	case jsondoc.String:
		return s.refByGUID(v, kinds)
	default:
		s.Fail(v, "a ref index or a GUID", "")
		return pack.GUID{}
	}
}

func (s *subject) refByIndex(v jsondoc.Value, kinds string) pack.GUID {
	index, ok := v.Int()
	if !ok {
		s.Fail(v, "a ref index", "list the GUID in refs and write its position here")
		return pack.GUID{}
	}
	if index < 0 || index >= len(s.Refs) {
		const hint = "positions count from 0; add the asset's GUID to refs, or correct the position"
		expected := fmt.Sprintf("a position in refs, which has %d", len(s.Refs))
		s.Report(pack.Blocking, diag.RefIndex, v, expected, v.Describe(), hint)
		return pack.GUID{}
	}
	s.expect(v, index, kinds)
	return s.Refs[index].GUID
}

// refByGUID only warns of a GUID that refs lacks, because the game may load that asset itself.
func (s *subject) refByGUID(v jsondoc.Value, kinds string) pack.GUID {
	guid, ok := s.lowercaseGUID(v)
	if !ok {
		return pack.GUID{}
	}
	if index, listed := s.position(guid); listed {
		s.expect(v, index, kinds)
		return guid
	}
	const hint = "add it to refs, unless the game loads that asset first"
	s.Report(pack.Warning, diag.GUIDNotInRefs, v, "a GUID that refs lists", v.Describe(), hint)
	return guid
}

// requiredRef checks a GUID that the loader fetches whether or not refs lists it.
// It adds the GUID to refs, so that the link step sees the dependency.
func (s *subject) requiredRef(v jsondoc.Value, kinds string) {
	guid, ok := s.lowercaseGUID(v)
	if !ok {
		return
	}
	index, listed := s.position(guid)
	if !listed {
		index = len(s.Refs)
		s.refIndex[guid] = index
		s.Refs = append(s.Refs, pack.Ref{GUID: guid, At: v.Position()})
	}
	s.expect(v, index, kinds)
}

// lowercaseGUID spells a payload's GUID as refs are spelled, since some loaders compare the two as text.
func (s *subject) lowercaseGUID(v jsondoc.Value) (pack.GUID, bool) {
	guid, ok := s.Checker.GUID(v)
	if ok && guid.String() != v.Text() {
		replaceWithGUID(v, guid)
	}
	return guid, ok
}

func replaceWithGUID(v jsondoc.Value, guid pack.GUID) { v.Replace(jsondoc.Quote(guid.String())) }

// position finds a GUID in Refs.
func (s *subject) position(guid pack.GUID) (int, bool) {
	if s.refIndex == nil {
		s.refIndex = make(map[pack.GUID]int, len(s.Refs))
		for i, ref := range s.Refs {
			s.refIndex[ref.GUID] = i
		}
	}
	index, ok := s.refIndex[guid]
	return index, ok
}

// expect notes what a ref is used as. The link step compares that with what it is.
func (s *subject) expect(v jsondoc.Value, index int, kinds string) {
	ref := &s.Refs[index]
	if ref.Kinds == "" {
		ref.Kinds = kinds
	}
	if kinds != "" && kinds != ref.Kinds {
		actual := fmt.Sprintf("%s, which this asset also uses as a %s", ref.GUID, ref.Kinds)
		s.Report(pack.Blocking, diag.RefKind, v, "a ref to a "+kinds, actual, "point one of the two uses at another ref")
	}
}
