package kind

import (
	"fmt"

	"github.com/packcook/packcook/pack"
	"github.com/packcook/packcook/pack/jsondoc"
)

// ref checks a payload value that names an asset of one of the given kinds,
// by ref index or by GUID. It returns that asset, or the zero GUID.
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
		s.Report(pack.Blocking, pack.CodeRefIndex, v, fmt.Sprintf("a position in refs, which has %d", len(s.Refs)), v.Describe(),
			"positions count from 0; add the asset's GUID to refs, or correct the position")
		return pack.GUID{}
	}
	s.expect(v, index, kinds)
	return s.Refs[index].GUID
}

func (s *subject) refByGUID(v jsondoc.Value, kinds string) pack.GUID {
	guid, ok := s.lowercaseGUID(v)
	if !ok {
		return pack.GUID{}
	}
	if index, listed := s.position(guid); listed {
		s.expect(v, index, kinds)
	} else {
		s.Report(pack.Warning, pack.CodeGUIDNotInRefs, v, "a GUID that refs lists", v.Describe(),
			"add it to refs, unless the game loads that asset first")
	}
	return guid
}

// requiredRef checks a GUID that the loader fetches whether or not refs lists
// it. It lists it, so that finalize sees the dependency.
func (s *subject) requiredRef(v jsondoc.Value, kinds string) {
	guid, ok := s.lowercaseGUID(v)
	if !ok {
		return
	}
	index, listed := s.position(guid)
	if !listed {
		index, s.refIndex[guid] = len(s.Refs), len(s.Refs)
		s.Refs = append(s.Refs, pack.Ref{GUID: guid, At: v.Position()})
	}
	s.expect(v, index, kinds)
}

// lowercaseGUID spells a payload GUID as refs are spelled, since some loaders compare the two as text.
func (s *subject) lowercaseGUID(v jsondoc.Value) (pack.GUID, bool) {
	guid, ok := s.Checker.GUID(v)
	if ok && guid.String() != v.Text() {
		v.Replace(string(guid.AppendJSON(nil)))
	}
	return guid, ok
}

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

// expect notes what a ref is used as. Finalize compares that with what it is.
func (s *subject) expect(v jsondoc.Value, index int, kinds string) {
	ref := &s.Refs[index]
	if ref.Kinds == "" {
		ref.Kinds = kinds
	} else if kinds != "" && kinds != ref.Kinds {
		s.Report(pack.Blocking, pack.CodeRefKind, v, "a ref to a "+kinds,
			fmt.Sprintf("%s, which this asset also uses as a %s", ref.GUID, ref.Kinds), "point one of the two uses at another ref")
	}
}
