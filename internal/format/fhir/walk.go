package fhir

import (
	"cmp"
	"encoding/json"
	"strings"

	"nanashi/internal/record"
)

// A walker splits one record's value into fields and a shape.
type walker struct {
	targets *index
	fields  []record.Field
	omitted []string
}

// A place is where a value stands.
type place struct {
	element
	// key is the element's name, and owner the type that has it.
	key, owner string
	// caption is the path from the resource, for reviewers.
	caption string
	// resource is the outermost one, to which contained resources belong.
	resource *value
	// label, if set, is what any text here is.
	label record.Label
	// question is the name of the observation or item whose value this is.
	question string
	// facts are those of the object that holds the value.
	facts *facts
}

// facts are what an object's members say about each other.
type facts struct {
	// system is that of a Coding, Quantity, Identifier or ContactPoint.
	system string
	// coded is set if there is a code from a public system.
	coded bool
	// displays are those of a CodeableConcept's public codes.
	displays map[string]bool
	// age is the role of a quantity's value, if that is somebody's age.
	age        role
	department bool
	// display is the label of a Reference's display.
	display record.Label
}

const longestCaption = 120

func (w *walker) record(v *value, dataType string, f frame, r record.Record) (record.Record, error) {
	f.Shape = w.walk(v, place{element: element{dataType: dataType}, caption: "Bundle.entry", facts: &facts{}})
	var err error
	r.Frame, err = json.Marshal(f)
	r.Fields, r.Omitted = w.fields, w.omitted
	return r, err
}

// field adds a field and returns the piece that stands for it.
func (w *walker) field(at place, text string, treatment record.Treatment, kind record.Kind) piece {
	w.fields = append(w.fields, record.Field{Column: at.caption, Text: text, Kind: kind, Treatment: treatment, Typed: true})
	return piece{Field: len(w.fields)}
}

// omit lists a part as left out, and returns the shape of nothing.
func (w *walker) omit(what string) *shape {
	w.omitted = append(w.omitted, what)
	return &shape{}
}

func (w *walker) walk(v *value, at place) *shape {
	switch v.kind {
	case entriesKind:
		return &shape{Kind: entriesKind}
	case literalKind:
		if v.text == "null" {
			return &shape{}
		}
		return &shape{Kind: literalKind, Pieces: []piece{w.keep(at, v.text)}}
	case arrayKind:
		s := &shape{Kind: arrayKind}
		for _, item := range v.items {
			s.Items = append(s.Items, w.walk(item, at))
		}
		return s
	case objectKind:
		return w.object(v, at)
	}
	return w.primitive(v, at)
}

func (w *walker) object(v *value, at place) *shape {
	owner := at.dataType
	if name := v.str("resourceType"); name != "" {
		if owner, at.caption, at.label = "", "Resource", ""; IsResourceType(name) {
			owner, at.caption = name, name
		}
		if at.key != "contained" {
			at.resource = v
		}
	}
	s := &shape{Kind: objectKind}
	var ready map[*value]*shape
	switch owner {
	case "LocationPosition":
		return w.omit("position")
	case "Extension":
		if s.Role = extensionRole; isPosition.MatchString(v.str("url")) {
			return w.omit("position")
		}
		if at.label = cmp.Or(extensionLabel(v.str("url")), at.label); at.label == record.Address && holdsCode(v) {
			return w.omit("area code")
		}
	case "Attachment":
		if at.key == "photo" {
			return w.omit("image")
		}
		ready = w.attachment(v, at)
	case "Bundle":
		// Entries may be left out, and a count that is wrong is worse than none.
		ready = map[*value]*shape{v.get("total"): {}}
	case "Age", "Quantity":
		if isUnsayableAge(v, at) {
			return w.omit("age")
		}
	case "Observation", "ObservationComponent", "QuestionnaireResponseItem":
		at.question = questionOf(v)
	case "HumanName":
		w.fullName(v, at)
	}
	at.label = cmp.Or(typeLabels[owner], at.label)
	at.owner = owner
	at.facts = w.factsOf(v, at)
	for _, member := range v.items {
		s.Items = append(s.Items, w.member(member, at, ready[member]))
	}
	return s
}

// member returns the shape of an object's member, which may be ready but for its key.
func (w *walker) member(v *value, object place, s *shape) *shape {
	name, isExtras := strings.CutPrefix(v.key, "_")
	e, isStandard := definitions()[object.owner].elements[name]
	switch {
	case v.key == "resourceType":
		e, isStandard = element{dataType: "resourceType", required: true}, true
	case !isStandard:
		e, isStandard = guessElement(v)
	case isExtras:
		e = element{dataType: "Element"}
	case object.key == "modifierExtension" && strings.HasPrefix(name, "value"):
		// Without the extension, its resource would say something else.
		e.required = true
	}
	at := object
	at.element, at.key = e, name
	if len(at.caption)+len(name) < longestCaption {
		at.caption += "." + name
	}
	if label, ok := elementLabels[at.owner+"."+name]; ok && !at.facts.department {
		at.label = label
	}
	keyField := 0
	if !isStandard {
		keyField = w.field(at, v.key, record.FreeText, record.KindKey).Field
	}
	if s == nil {
		s = w.walk(v, at)
	}
	if s.KeyField = keyField; isStandard {
		s.Key = v.key
	}
	if e.required {
		s.Mask = maskOf(e)
	}
	return s
}

var textTypes = set("string markdown code id uri url canonical resourceType")

func maskOf(e element) mask {
	switch {
	case e.isComplex():
		return maskObject
	case textTypes[e.dataType]:
		return maskText
	}
	return maskPrimitive
}

func (w *walker) factsOf(v *value, at place) *facts {
	f := &facts{system: v.str("system"), coded: isCoded(v)}
	switch at.owner {
	case "CodeableConcept":
		f.displays = map[string]bool{}
		for _, coding := range v.get("coding").list() {
			if isCoded(coding) {
				f.displays[coding.str("display")] = true
			}
		}
	case "Age", "Quantity":
		f.age = ageRoleOf(v, at)
	case "Organization":
		f.department = roleOf(v) == department
	case "Reference":
		f.display = displayLabel(w.targets.resolve(v, at.resource).resourceType, at.key)
	}
	return f
}

func isCoded(v *value) bool { return v.str("code") != "" && isPublic(v.str("system")) }

// fullName adds a field, which is not written, for a name that is given only in parts.
func (w *walker) fullName(name *value, at place) {
	var given []string
	for _, part := range name.get("given").list() {
		given = append(given, part.text)
	}
	family := name.str("family")
	if family == "" || len(given) == 0 || name.str("text") != "" {
		return
	}
	w.field(at, FullName(family, given), record.Treatment(record.Name), "")
}
