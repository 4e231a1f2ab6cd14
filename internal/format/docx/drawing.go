package docx

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// alternatives copies one of the forms in which Word stores the same content:
// the first if it is a drawing, and otherwise the plainest.
func (c *copier) alternatives(n *node) {
	if len(n.children) == 0 {
		return
	}
	chosen := n.children[len(n.children)-1]
	if n.children[0].first("drawing").name != "" {
		chosen = n.children[0]
	}
	c.children(chosen)
}

// drawing writes each text box of a drawing as a plain rectangle, and leaves
// the rest out. The boxes of a group stand in the line, one after another.
func (c *copier) drawing(n *node) {
	boxes := slices.Collect(n.all("txbxContent"))
	if len(boxes) != 1 && n.first(":blip").name == "" && n.first(":imagedata").name == "" {
		c.omitted["drawing"] = true
	}
	style := "width:200pt;height:50pt"
	if len(boxes) == 1 {
		if found := boxStyle(n); found != "" {
			style = found
		}
	}
	for _, box := range boxes {
		c.markup.WriteString(`<w:pict><v:rect filled="f" style="` + style + `"><v:textbox style="mso-fit-shape-to-text:t">`)
		c.aside("Text boxes", func() { c.copy(box) })
		c.markup.WriteString(`</v:textbox></v:rect></w:pict>`)
	}
}

var placement = regexp.MustCompile(`^(?:position:absolute|(?:width|height|margin-left|margin-top):-?\d{0,4}\.?\d{1,3}(?:pt|in|mm|cm)?|` +
	`mso-position-(?:horizontal|vertical)(?:-relative)?:(?:page|margin|left|right|center|top|bottom))$`)

// boxStyle returns the size and place of a drawing, as a VML style.
func boxStyle(n *node) string {
	var rules []string
	for _, shape := range n.children {
		rules = append(rules, strings.Split(shape.attribute(":style"), ";")...)
	}
	length := func(name, emu string) {
		const emuPerPoint = 12700
		if value, err := strconv.ParseFloat(emu, 64); err == nil {
			rules = append(rules, fmt.Sprintf("%s:%.1fpt", name, value/emuPerPoint))
		}
	}
	length("width", n.first(":extent").attribute(":cx"))
	length("height", n.first(":extent").attribute(":cy"))
	if anchor := n.first(":anchor"); anchor.name != "" {
		rules = append(rules, "position:absolute")
		for _, axis := range [][3]string{{":positionH", "margin-left", "horizontal"}, {":positionV", "margin-top", "vertical"}} {
			position := anchor.first(axis[0])
			length(axis[1], position.first(":posOffset").text)
			rules = append(rules, "mso-position-"+axis[2]+":"+position.first(":align").text,
				"mso-position-"+axis[2]+"-relative:"+position.attribute(":relativeFrom"))
		}
	}
	return strings.Join(slices.DeleteFunc(rules, func(rule string) bool { return !placement.MatchString(rule) }), ";")
}
