package docx

import (
	"cmp"
	"strconv"
	"strings"
)

var (
	styleReferences = setOf(`pStyle rStyle tblStyle basedOn next link styleLink numStyleLink`)
	fontAttributes  = setOf(`ascii hAnsi eastAsia cs`)
	// needed attributes take their element along if they cannot be kept.
	needed = setOf(`val r:id name uri char font`)
)

// startTag writes the tag with the attributes that can be kept, and reports
// whether it wrote anything.
func (c *copier) startTag(n *node) bool {
	var tag strings.Builder
	written := map[string]bool{}
	for _, a := range c.withThemeFonts(n) {
		value, ok := c.valueOf(n.name, a)
		if !ok && needed[a.name] && len(n.children) == 0 && n.name != "lvlText" {
			return false
		}
		if ok && !written[a.name] {
			written[a.name] = true
			if a.name != "r:id" {
				a.name = "w:" + a.name
			}
			tag.WriteString(" " + a.name + `="` + escape(value) + `"`)
		}
	}
	c.markup.WriteString("<w:" + n.name + tag.String())
	switch {
	case n.name == "lvlText" && !written["val"]:
		markers := c.story(storyKey{caption: "Numbering"})
		markers.endLine()
		c.textAttribute("val", markers.add(n.attribute("val")))
	case n.name == "ins" || n.name == "del" || n.name == "comment":
		if name := n.attribute("author"); name == "" {
			c.markup.WriteString(` w:author=""`)
		} else {
			author := c.story(storyKey{"Author", name})
			c.textAttribute("author", stretch{author.field, 0, author.length})
		}
	}
	c.markup.WriteString(">")
	return true
}

func (c *copier) textAttribute(name string, text stretch) {
	c.markup.WriteString(" w:" + name + `="`)
	c.newSlot().stretch = text
	c.markup.WriteString(`"`)
}

// valueOf returns what is written for an attribute, if anything.
func (c *copier) valueOf(element string, a attribute) (string, bool) {
	switch {
	case a.name == "r:id":
		id, ok := c.partIDs[a.value]
		return id, ok
	case a.name == "styleId", a.name == "val" && styleReferences[element]:
		return c.alias("s", a.value), true
	case a.name == "val" && element == "name":
		if builtinStyle.MatchString(a.value) {
			return a.value, true
		}
		return c.alias("Style ", a.value), true
	case a.name == "name" && element == "bookmarkStart", a.name == "anchor" && element == "hyperlink":
		return c.alias("_b", a.value), true
	case a.name == "id":
		// An id only pairs marks, and may be any number. Those of separators are fixed.
		if a.value == "-1" || a.value == "0" || a.value == "1" {
			return a.value, true
		}
		return c.alias("1", a.value), true
	case a.name == "font", element == "rFonts" && fontAttributes[a.name]:
		return a.value, knownFont.MatchString(a.value)
	case a.name == "val" && element == "lvlText":
		return a.value, plainNumbering.MatchString(a.value)
	case a.name == "instr":
		return a.value, pageField.MatchString(a.value)
	}
	return a.value, attributes[a.name] && (keywords[a.value] || measure.MatchString(a.value))
}

// alias returns the prefix and a number that stands for name.
func (d *document) alias(prefix, name string) string {
	key := prefix + "\x00" + name
	if d.aliases[key] == 0 {
		d.aliases[key] = len(d.aliases) + 1
	}
	return prefix + strconv.Itoa(d.aliases[key])
}

// withThemeFonts returns n's attributes, led by the fonts that it takes from
// the theme, since the theme is not written back.
func (c *copier) withThemeFonts(n *node) []attribute {
	if n.name != "rFonts" {
		return n.attributes
	}
	var fonts []attribute
	for _, script := range []string{"ascii", "hAnsi", "eastAsia"} {
		if font := c.fonts[n.attribute(script+"Theme")]; font != "" {
			fonts = append(fonts, attribute{script, font})
		}
	}
	return append(fonts, n.attributes...)
}

func themeFonts(theme *node) map[string]string {
	fonts := map[string]string{}
	for _, role := range []string{"major", "minor"} {
		scheme := theme.first(":" + role + "Font")
		latin, asian := scheme.first(":latin").attribute(":typeface"), scheme.first(":ea").attribute(":typeface")
		for font := range scheme.all(":font") {
			if font.attribute(":script") == "Jpan" {
				asian = cmp.Or(asian, font.attribute(":typeface"))
			}
		}
		fonts[role+"Ascii"], fonts[role+"HAnsi"], fonts[role+"EastAsia"] = latin, latin, asian
	}
	return fonts
}
