package obj

import (
	"math"
	"strconv"
	"strings"

	"github.com/packcook/packcook/internal/asset/model"
	"github.com/packcook/packcook/internal/asset/modelfile"
)

// addMaterials gives a model the materials that its faces use, with their images.
func addMaterials(file *modelfile.File, parsed *model.Model, shapes *shapes) error {
	if len(shapes.materials) == 0 {
		return nil
	}
	libraries, err := readLibraries(file, shapes.libraries)
	if err != nil {
		return err
	}
	images := map[string]int{}
	for i, name := range shapes.materials {
		b := &materialBuilder{file: file, parsed: parsed, images: images, material: model.DefaultMaterial()}
		b.material.Object = model.Object{Name: name, Key: "material:" + escape(name), List: "materials", Index: i}
		b.definition = libraries.definitions[name]
		if b.definition == nil {
			b.definition = new(definition)
			if !libraries.isIncomplete {
				file.Repair(b.material.Label(), "a definition", "no definition in an MTL file, so it is plain white")
			}
		}
		b.setFactors()
		b.addMaps()
		if b.err != nil {
			return b.err
		}
		parsed.Materials = append(parsed.Materials, b.material)
	}
	return nil
}

// A materialBuilder turns one definition into a material. It keeps its first error.
type materialBuilder struct {
	*definition
	file   *modelfile.File
	parsed *model.Model
	// images has the index of each of the model's images, by its path and its colour space.
	images map[string]int

	material model.Material
	// usedPaths are those of the images that it has bound.
	usedPaths []string
	err       error
}

func (b *materialBuilder) setFactors() {
	m := &b.material
	diffuse := b.color("kd", 1)
	m.Color = [4]float32{diffuse[0], diffuse[1], diffuse[2], b.opacity()}
	if m.Color[3] < 1 {
		m.Alpha = model.Blend
	}
	if glow := b.color("ke", 0); glow != [3]float32{} {
		m.Emission = &glow
	}
	m.Metallic = b.fraction("pm", 0)
	shininess := max(b.numbers("ns", 0)[0], 0)
	m.Roughness = b.fraction("pr", float32(math.Sqrt(2/(float64(shininess)+2))))
}

func (b *materialBuilder) opacity() float32 {
	if b.has("d") {
		return b.fraction("d", 1)
	}
	transparency := b.fraction("tr", 0)
	// Some exporters write the opacity there, and nobody models a surface that cannot be seen.
	if transparency == 1 {
		return 1
	}
	return 1 - transparency
}

// numbers returns those of a statement, of which there is at least one.
func (b *materialBuilder) numbers(keyword string, absent float32) (numbers []float32) {
	s := b.byKeyword[keyword]
	for word := range strings.FieldsSeq(s.values()) {
		value, ok := modelfile.Number(word)
		switch {
		case ok:
			numbers = append(numbers, value)
		case word != "-halo" && b.err == nil:
			where := modelfile.BaseName(b.library) + ", line " + strconv.Itoa(s.line)
			b.err = b.file.Invalid(where, "a finite number", modelfile.Quote(word))
		}
	}
	if numbers == nil {
		return []float32{absent}
	}
	return numbers
}

func (b *materialBuilder) fraction(keyword string, absent float32) float32 {
	return min(max(b.numbers(keyword, absent)[0], 0), 1)
}

// color returns a linear one. A single number stands for grey.
func (b *materialBuilder) color(keyword string, absent float32) (color [3]float32) {
	numbers := b.numbers(keyword, absent)
	for i := range color {
		color[i] = modelfile.Linear(numbers[min(i, len(numbers)-1)])
	}
	return color
}
