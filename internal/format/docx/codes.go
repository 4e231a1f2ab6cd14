package docx

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A fieldCode is a Word field, which is spread over runs.
type fieldCode struct {
	marks, instructions []*node
}

// settleFieldCodes keeps the fields that number pages. Every other gives way to
// the text that it shows, since its code may hold a link, a path or a name.
func settleFieldCodes(root *node) {
	var open []*fieldCode
	var visit func(*node)
	visit = func(n *node) {
		switch n.name {
		case "fldChar":
			kind := n.attribute("fldCharType")
			if kind == "begin" {
				open = append(open, &fieldCode{})
			}
			// Until its field proves whole and harmless, a piece has no name and is left out.
			n.name = ""
			if len(open) == 0 {
				return
			}
			f := open[len(open)-1]
			if f.marks = append(f.marks, n); kind == "end" {
				f.settle()
				open = open[:len(open)-1]
			}
		case "instrText":
			if n.name = ""; len(open) > 0 {
				f := open[len(open)-1]
				f.instructions = append(f.instructions, n)
			}
		case "del", "moveFrom":
			for mark := range n.all("fldChar") {
				mark.name = ""
			}
			fallthrough
		default:
			for _, child := range n.children {
				visit(child)
			}
		}
	}
	visit(root)
}

var (
	// overstrike is how Word sets a reading over its base in a field.
	overstrike = regexp.MustCompile(`(?is)^\s*EQ\s.*\\o(?:\\a[dlrc])?\(\\s\\up ?\d+\(.*\)[,;](.*)\)\s*$`)
	// enclosed is a character in a circle or a box, as forms mark a choice.
	enclosed    = regexp.MustCompile(`(?is)^\s*EQ\s.*\\o(?:\\a[dlrc])?\(([○◯□△◇])[,;](.*)\)\s*$`)
	button      = regexp.MustCompile(`(?is)^\s*(?:MACRO|GOTO)BUTTON\s+\S+\s+(.*?)\s*$`)
	symbolField = regexp.MustCompile(`(?is)^\s*SYMBOL\s+(\w+)(?:.*\\f\s*"?([^"\\]+))?`)
	equation    = regexp.MustCompile(`(?is)^\s*EQ\s+(.*)$`)
)

func (f *fieldCode) settle() {
	var joined strings.Builder
	for _, n := range f.instructions {
		joined.WriteString(n.text)
	}
	code, begin := joined.String(), f.marks[0]
	if pageField.MatchString(code) {
		for _, mark := range f.marks {
			mark.name, mark.children = "fldChar", nil
		}
		*f.instructions[0] = node{name: "instrText", text: code}
		return
	}
	// These kinds have no stored result.
	if m := overstrike.FindStringSubmatch(code); m != nil {
		*begin = node{name: "t", text: m[1]}
	} else if m := enclosed.FindStringSubmatch(code); m != nil {
		*begin = node{name: "t", text: m[1] + m[2]}
	} else if m := button.FindStringSubmatch(code); m != nil {
		*begin = node{name: "t", text: m[1]}
	} else if m := symbolField.FindStringSubmatch(code); m != nil {
		*begin = symbol(m[1], strings.TrimSpace(m[2]))
	} else if m := equation.FindStringSubmatch(code); m != nil {
		*begin = node{name: "t", text: m[1]}
	} else if box := begin.first("checkBox"); box.name != "" {
		*begin = node{name: "t", text: checkMark(box)}
	} else if list := begin.first("ddList"); list.name != "" {
		entries := slices.Collect(list.all("listEntry"))
		if i, _ := strconv.Atoi(list.first("result").attribute("val")); 0 <= i && i < len(entries) {
			*begin = node{name: "t", text: entries[i].attribute("val")}
		}
	}
}

// symbol returns the character of a SYMBOL field. Without it, 50 µg would read 50 g.
func symbol(number, font string) node {
	const symbolFonts = 0xF000 // where Word keeps their characters
	code, _ := strconv.ParseUint(number, 10, 16)
	if strings.HasPrefix(strings.ToLower(number), "0x") {
		code, _ = strconv.ParseUint(number[2:], 16, 16)
	}
	if code < ' ' {
		return node{}
	}
	if font = strings.ToLower(font); font != "symbol" && !strings.HasSuffix(strings.TrimRight(font, " 23"), "dings") {
		return node{name: "t", text: string(rune(code))}
	}
	return node{name: "sym", attributes: []attribute{{"font", strings.ToUpper(font[:1]) + font[1:]}, {"char", fmt.Sprintf("%04X", symbolFonts|code)}}}
}

func checkMark(box *node) string {
	state := box.first("checked")
	if state.name == "" {
		state = box.first("default")
	}
	if state.name == "" || slices.Contains([]string{"0", "false", "off"}, state.attribute("val")) {
		return "☐"
	}
	return "☒"
}
