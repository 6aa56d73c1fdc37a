package fbx

import (
	"strings"

	"github.com/packcook/packcook/internal/asset/model"
	container "github.com/packcook/packcook/internal/codec/fbx"
)

// A document is the objects of a file, joined by its connections.
type document struct {
	*container.Record
	budget
	version int
	isText  bool
	// byClass has the objects of each class, such as "Model", in the order of the file.
	byClass  map[string][]*object
	settings *object
	// fromBlender says that Blender wrote the file. It gives some properties meanings of its own.
	fromBlender bool
}

// An object is one record of the list Objects. Its List is its class.
type object struct {
	model.Object
	record *container.Record
	// subclass is "Mesh" or "Shape" for a Geometry, say.
	subclass string
	// sources are connected to the object, and it is connected to targets. Both keep the order of the file.
	sources, targets []link
	// budget is that of the document.
	budget *budget

	// properties is filled when it is first needed, so only the parser's own goroutine may ask for one.
	properties map[string]*container.Record
	// template has the defaults of the class, or is nil.
	template *object
}

// A link is one end of a connection.
type link struct {
	*object
	// property is the one of the target that the source drives, or "" if the source belongs to the target as a whole.
	property string
}

func newDocument(tree *container.File) *document {
	creator := tree.Child("FBXHeaderExtension").Child("Creator").Value(0).Text()
	d := &document{
		Record:      &tree.Record,
		version:     tree.Version,
		isText:      tree.IsText,
		byClass:     map[string][]*object{},
		settings:    &object{record: tree.Child("GlobalSettings")},
		fromBlender: strings.HasPrefix(creator, "Blender"),
	}
	d.connect(d.readObjects())
	return d
}

// readObjects returns them by their ids.
func (d *document) readObjects() map[int64]*object {
	templates := map[string]*object{}
	for _, definition := range d.Child("Definitions").All() {
		templates[definition.Value(0).Text()] = &object{record: definition.Child("PropertyTemplate")}
	}
	records := d.Child("Objects").All()
	objects := make([]object, len(records))
	byID := make(map[int64]*object, len(records))
	for i := range records {
		record := &records[i]
		class := record.Name
		objects[i] = object{
			Object:   model.Object{Name: cleanName(record.Value(1).ObjectName()), List: class, Index: len(d.byClass[class])},
			record:   record,
			subclass: record.Value(2).Text(),
			template: templates[class],
			budget:   &d.budget,
		}
		d.byClass[class] = append(d.byClass[class], &objects[i])
		// The id 0 stands for the scene itself.
		if id := record.Value(0).Int(); id != 0 && byID[id] == nil {
			byID[id] = &objects[i]
		}
	}
	return byID
}

// cleanName makes a name fit for JSON. Old exporters write names in the code page of the author's machine.
func cleanName(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

func (d *document) connect(byID map[int64]*object) {
	for _, connection := range d.Child("Connections").All() {
		var property string
		switch sort := connection.Value(0); {
		case sort.Is("OP"):
			property = connection.Value(3).Text()
		case !sort.Is("OO"):
			continue
		}
		source := byID[connection.Value(1).Int()]
		target := byID[connection.Value(2).Int()]
		if source != nil && target != nil {
			target.sources = append(target.sources, link{object: source, property: property})
			source.targets = append(source.targets, link{object: target, property: property})
		}
	}
}

// parts returns the objects of a class that belong to this one. A subclass of "" stands for any.
func (o *object) parts(class, subclass string) []*object {
	var parts []*object
	for _, source := range o.affordSources() {
		if source.property == "" && source.List == class && (subclass == "" || source.subclass == subclass) {
			parts = append(parts, source.object)
		}
	}
	return parts
}

// part returns the first of the parts, or nil.
func (o *object) part(class, subclass string) *object {
	if parts := o.parts(class, subclass); len(parts) > 0 {
		return parts[0]
	}
	return nil
}

// ownProperties returns those that the object itself states. Each is a name, three words about its type, and values.
func (o *object) ownProperties() map[string]*container.Record {
	if o.properties == nil {
		records := o.record.Child("Properties70").All()
		o.properties = make(map[string]*container.Record, len(records))
		for i := range records {
			o.properties[records[i].Value(0).Text()] = &records[i]
		}
	}
	return o.properties
}

// firstValue is the place of a property's first value in its record.
const firstValue = 4

// property returns nil for one that neither the object nor its template has.
func (o *object) property(name string) *container.Record {
	if own := o.ownProperties()[name]; own != nil || o.template == nil {
		return own
	}
	return o.template.ownProperties()[name]
}

func (o *object) has(name string) bool { return o.ownProperties()[name] != nil }

func (o *object) text(name string) string { return o.property(name).Value(firstValue).Text() }

func (o *object) integer(name string, absent int64) int64 {
	if value := o.property(name).Value(firstValue); value.IsNumber() {
		return value.Int()
	}
	return absent
}

// number and vector take a value that is not finite to be absent.
func (o *object) number(name string, absent float64) float64 {
	return numberOr(o.property(name).Value(firstValue), absent)
}

func (o *object) vector(name string, absent vector) vector {
	record := o.property(name)
	for axis := range absent {
		absent[axis] = numberOr(record.Value(firstValue+axis), absent[axis])
	}
	return absent
}

func numberOr(value container.Value, absent float64) float64 {
	if value.IsNumber() && isFinite(value.Float()) {
		return value.Float()
	}
	return absent
}
