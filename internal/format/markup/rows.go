package markup

import (
	"slices"
	"strconv"

	"nanashi/internal/format/column"
	"nanashi/internal/lang"
	"nanashi/internal/record"
)

// aroundRows returns the names of the elements around the rows of an export, or nil for a document.
// A whole file is an export only if it is about several people.
func aroundRows(top *node, isWhole bool) (around []string) {
	people := people{captions: map[string]bool{}, others: map[string]bool{}}
	var longest []string
	for level := elementsIn([]*node{top}); len(level) > 0; {
		n := level[0]
		if dialectOf(n, xmlDialect) != xmlDialect && !isWrapper(n) || slices.ContainsFunc(level, (*node).hasText) {
			break
		}
		// The rows are the outermost elements that are each about one person.
		several := slices.ContainsFunc(level, people.areSeveral)
		if !several && (around != nil && people.several || isWhole) {
			return around
		}
		people.several = people.several || several
		around = append(around, n.name)
		if level = commonest(elementsIn(level)); longest == nil && len(level) > 1 {
			longest = slices.Clone(around)
		}
	}
	if people.several && len(around) > 0 && longest != nil {
		return around
	} else if isWhole {
		return nil
	}
	return longest
}

func isWrapper(n *node) bool { return n.child("ClinicalDocument") != nil }

func elementsIn(parents []*node) (elements []*node) {
	for _, parent := range parents {
		for _, n := range parent.children {
			if n.kind == elementKind {
				elements = append(elements, n)
			}
		}
	}
	return elements
}

func (n *node) size() int {
	size := 1 + len(n.attributes)
	for _, c := range n.children {
		size += c.size()
	}
	return size
}

// commonest returns the elements of the name that holds the most.
func commonest(elements []*node) []*node {
	sizes, best := map[string]int{}, ""
	for _, n := range elements {
		if sizes[n.name] += n.size(); sizes[n.name] > sizes[best] {
			best = n.name
		}
	}
	return slices.DeleteFunc(elements, func(n *node) bool { return n.name != best })
}

// people tells whether elements are about several, by the values under captions that say who.
type people struct {
	// captions says of each that tells who whether it is a number. others has the rest.
	captions, others map[string]bool
	// hasNumbers is set once a subject's number has been met. Names then tell nothing: they may be doctors'.
	hasNumbers bool
	several    bool
}

func (p *people) areSeveral(n *node) bool {
	first, differs := map[string]string{}, map[bool]bool{}
	note := func(caption, value string) {
		isNumber, met := p.captions[caption]
		if !met {
			sample := []record.Record{{Fields: []record.Field{{Column: caption, Text: value}}}}
			plan := column.Settle(sample, column.Rules{})
			if isNumber = plan.Subject != ""; !isNumber && !isOwnName(caption) {
				p.others[caption] = true
				return
			}
			p.captions[caption], p.hasNumbers = isNumber, p.hasNumbers || isNumber
		}
		if first[caption] == "" {
			first[caption] = value
		}
		differs[isNumber] = differs[isNumber] || value != "" && first[caption] != value
	}
	var visit func(*node)
	visit = func(n *node) {
		if n.local == "ClinicalDocument" {
			p.captions[n.local], p.hasNumbers = true, true
			note(n.local, strconv.Itoa(n.line)+patientOf(n))
			return
		}
		for _, a := range n.attributes {
			if caption := attributeCaption(n, localName(a.name)); !p.others[caption] {
				note(caption, a.value)
			}
		}
		if caption := captionOf(n); !p.others[caption] && n.hasText() {
			note(caption, n.shortText())
		}
		for _, c := range n.children {
			if c.kind == elementKind {
				visit(c)
			}
		}
	}
	visit(n)
	return differs[p.hasNumbers]
}

func isOwnName(caption string) bool { return lang.OwnColumn(caption) == lang.OwnName }
