package fbx

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/packcook/packcook/internal/asset/kind"
	"github.com/packcook/packcook/internal/asset/model"
)

const (
	// maxClusters leaves one number for the mesh's own node.
	maxClusters = math.MaxUint16 - 1
	// maxInfluences is how many joints of a control point are passed on. The engine blends only four, so the rest
	// serve only to tell how much is lost.
	maxInfluences = 16
)

// A skin is the Deformer that binds a surface to bones, with a Cluster for each.
type skin struct {
	*object
	clusters []cluster
	// Control point i has the influences from starts[i] up to starts[i+1].
	influences []influence
	starts     []uint32
	// most is the most influences of one control point.
	most int
	// hasLoosePoints says that some corners have no bone.
	// They stay with the mesh's own node, which is then the last joint.
	hasLoosePoints bool
}

type cluster struct {
	bone *node
	// bind takes the space of the mesh's node to that of the bone, as they were when the mesh was bound.
	bind matrix
}

type influence struct {
	point  uint32
	joint  uint16
	weight float32
}

// readSkin returns nil for a surface that no bone moves.
func (p *parser) readSkin(bound *surface) (*skin, error) {
	for _, source := range bound.parts("Deformer", "Skin") {
		read := &skin{object: source}
		for _, each := range source.parts("Deformer", "Cluster") {
			if err := p.addCluster(read, each, bound.pointCount); err != nil {
				return nil, err
			}
		}
		if len(read.clusters) == 0 {
			continue
		}
		if method := source.record.Child("SkinningType").Value(0); method.Is("DualQuaternion") || method.Is("Blend") {
			p.Drop(source.Label(), "linear skinning", "dual-quaternion skinning, which the engine draws as linear")
		}
		read.sortByPoint(bound.pointCount)
		read.hasLoosePoints = slices.ContainsFunc(bound.corners, func(point uint32) bool { return len(read.of(point)) == 0 })
		return read, nil
	}
	return nil, nil
}

func (p *parser) addCluster(to *skin, source *object, pointCount int) error {
	bone := p.nodeOf[source.part("Model", "")]
	if bone == nil {
		return nil
	}
	if len(to.clusters) == maxClusters {
		return p.TooLarge(to.Label(), fmt.Sprintf("%d bones", maxClusters), "more bones")
	}
	points, err := numbers[int32](p.File, source, source.record.Child("Indexes"))
	if err != nil {
		return err
	}
	weights, err := finiteNumbers[float32](p.File, source, "Weights")
	if err != nil {
		return err
	}
	joint := uint16(len(to.clusters))
	for i, point := range points[:min(len(points), len(weights))] {
		if point >= 0 && int(point) < pointCount && weights[i] > 0 {
			to.influences = append(to.influences, influence{point: uint32(point), joint: joint, weight: weights[i]})
		}
	}
	m, err := finiteNumbers[float64](p.File, source, "Transform")
	if err != nil {
		return err
	}
	bind := unmoved
	if len(m) == 16 {
		bind = matrix{axes: [3]vector{vector(m), vector(m[4:]), vector(m[8:])}, origin: vector(m[12:])}
	}
	to.clusters = append(to.clusters, cluster{bone: bone, bind: bind})
	return p.spend(objectWork + sizeOf(source))
}

// sortByPoint is a counting sort. It keeps the order of the clusters, unless a control point has too many.
func (s *skin) sortByPoint(pointCount int) {
	s.starts = make([]uint32, pointCount+1)
	for _, each := range s.influences {
		s.starts[each.point+1]++
	}
	for point := range pointCount {
		s.most = max(s.most, int(s.starts[point+1]))
		s.starts[point+1] += s.starts[point]
	}
	next := slices.Clone(s.starts)
	sorted := make([]influence, len(s.influences))
	for _, each := range s.influences {
		sorted[next[each.point]] = each
		next[each.point]++
	}
	s.influences = sorted
	for point := range uint32(pointCount) {
		if own := s.of(point); len(own) > maxInfluences {
			slices.SortStableFunc(own, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
		}
	}
}

func (s *skin) of(point uint32) []influence { return s.influences[s.starts[point]:s.starts[point+1]] }

// width returns how many influences each vertex has room for, which is 0 if the skin is nil.
func (s *skin) width() int {
	if s == nil {
		return 0
	}
	return (min(max(s.most, 1), maxInfluences) + 3) / 4 * 4
}

// gather returns the influences of vertices, given the control point of each.
func (s *skin) gather(pointOf []uint32) (joints []uint16, weights []float32) {
	width := s.width()
	joints = make([]uint16, width*len(pointOf))
	weights = make([]float32, width*len(pointOf))
	loose := []influence{{joint: uint16(len(s.clusters)), weight: 1}}
	for vertex, point := range pointOf {
		own := s.of(point)
		if len(own) == 0 {
			own = loose
		}
		for i, each := range own[:min(len(own), width)] {
			joints[width*vertex+i] = each.joint
			weights[width*vertex+i] = each.weight
		}
	}
	return joints, weights
}

// addSkins gives each skinned form a skin. The engine's importer lists only the first of the file.
func (p *parser) addSkins(forms []*form) {
	skinned := slices.DeleteFunc(slices.Clone(forms), func(f *form) bool { return f.skin == nil || len(f.nodes) == 0 })
	slices.SortStableFunc(skinned, func(a, b *form) int { return a.skin.Index - b.skin.Index })
	for index, f := range skinned {
		described := model.Object{List: f.skin.List, Index: f.skin.Index, Extra: index > 0}
		if described.Extra {
			described.Name = f.describe().Name
		}
		p.model.Skins = append(p.model.Skins, p.skinOf(f, keyed(kind.Skin, described)))
		for _, n := range f.nodes {
			if !n.hidden {
				p.model.Nodes[n.inner].Skin = index
			}
		}
	}
}

func (p *parser) skinOf(f *form, described model.Object) model.Skin {
	clusters := f.skin.clusters
	if f.skin.hasLoosePoints {
		clusters = append(slices.Clip(clusters), cluster{bone: f.nodes[0], bind: unmoved})
	}
	made := model.Skin{Object: described}
	for _, each := range clusters {
		made.Joints = append(made.Joints, each.bone.inner)
	}
	made.LoadInverseBinds = func() ([]float32, error) {
		// The vertices have the geometric transform in them already, so only the change of space is left.
		fromMesh := p.space.inverse(f.unit)
		var matrices []float32
		for _, each := range clusters {
			bind := p.space.matrix(each.bone.unit).after(each.bind).after(fromMesh)
			matrices = bind.appendTo(matrices)
		}
		if !allFinite(matrices) {
			return nil, p.Invalid(f.skin.Label(), "a bind pose that float32 can hold", "a larger one")
		}
		return matrices, nil
	}
	return made
}
