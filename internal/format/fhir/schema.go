package fhir

import (
	_ "embed"
	"maps"
	"strings"
	"sync"
)

// elements is printed by elements.py.
//
//go:embed elements.txt
var elements string

// An element is a member of a data type or resource.
type element struct {
	// dataType starts in lower case if it is primitive, and is empty if unknown.
	dataType string
	required bool
}

func (e element) isComplex() bool { return e.dataType != "" && e.dataType[0] <= 'Z' }

type definition struct {
	base     string
	elements map[string]element
}

// definitions holds the types of R4 by name, each with its inherited elements.
var definitions = sync.OnceValue(func() map[string]definition {
	all := map[string]definition{}
	for line := range strings.Lines(elements) {
		words := strings.Fields(line)
		d := definition{base: words[1], elements: map[string]element{}}
		for _, word := range words[2:] {
			word, required := strings.CutSuffix(word, "!")
			name, dataType, _ := strings.Cut(word, ":")
			d.elements[name] = element{dataType, required}
		}
		all[words[0]] = d
	}
	for _, d := range all {
		for base := d.base; base != "-"; base = all[base].base {
			maps.Copy(d.elements, all[base].elements)
		}
	}
	return all
})

// IsResourceType reports whether R4 has a resource of that name.
func IsResourceType(name string) bool {
	return strings.HasSuffix(definitions()[name].base, "Resource")
}

// guessElement types an element that R4 does not define, such as a vendor's or a
// later release's, by its key and form. It gives only types that hide identifiers,
// and reports whether the key is a word of the standard.
func guessElement(v *value) (e element, isStandard bool) {
	switch first := v.first(); {
	case first.get("reference") != nil:
		e.dataType = "Reference"
	case first.get("contentType") != nil:
		e.dataType = "Attachment"
	case first.get("div") != nil:
		e.dataType = "Narrative"
	case first.get("coding") != nil:
		e.dataType = "CodeableConcept"
	case first.kind == stringKind && isoDate.MatchString(first.text) && strings.Contains(first.text, "-"):
		e.dataType = "dateTime"
	case v.key == "name" && first.kind != objectKind, v.key == "text":
		return e, true
	default:
		e.dataType, isStandard = typesByKey[v.key]
	}
	return e, isStandard
}

var typesByKey = map[string]string{
	"id": "id", "meta": "Meta", "extension": "Extension", "modifierExtension": "Extension",
	"identifier": "Identifier", "name": "HumanName", "address": "Address", "telecom": "ContactPoint",
	"birthDate": "date", "photo": "Attachment", "position": "LocationPosition", "status": "code",
}

// set returns the words of a list, for looking up.
func set(list string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		words[word] = true
	}
	return words
}
