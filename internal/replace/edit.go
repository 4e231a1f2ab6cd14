package replace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"nanashi/internal/record"
	"nanashi/internal/text"
)

// A Rule is what a table says of one label.
type Rule struct {
	Label     record.Label `json:"label"`
	Operation string       `json:"op"`
	Argument  string       `json:"argument" required:"false" maxLength:"500" doc:"The value of the operation's parameter, if it has one."`
}

// A String is one of a table's particular strings.
type String struct {
	Term  string       `json:"term" maxLength:"500"`
	Label record.Label `json:"label"`
	Text  *string      `json:"text,omitempty" doc:"Its own replacement. Without one, it is replaced as its label is."`
}

// Changes are what a form does to a table. Strings are removed before others are added.
type Changes struct {
	Rules  []Rule   `json:"rules,omitempty" maxItems:"10"`
	Remove []string `json:"remove,omitempty" maxItems:"1000"`
	Add    []String `json:"add,omitempty" maxItems:"1000"`
}

// Edit makes changes to a table that Parse accepts, and leaves the rest as it was written,
// comments included. The result is still to be parsed.
func Edit(source string, changes Changes) (string, error) {
	if len(changes.Rules)+len(changes.Remove)+len(changes.Add) == 0 {
		return source, nil
	}
	source = strings.TrimPrefix(source, "\uFEFF")
	d := readDocument(source)
	if !d.plain {
		flat, err := flatten(source, d.comments)
		if err != nil {
			return "", err
		}
		d = readDocument(flat)
	}
	for _, r := range changes.Rules {
		d.put("labels", string(r.Label), string(r.Label)+" = "+r.toml())
	}
	for _, term := range changes.Remove {
		d.remove("strings", term)
	}
	for _, s := range changes.Add {
		d.put("strings", s.Term, quote(s.Term)+" = "+s.toml())
	}
	return d.String(), nil
}

func (r Rule) toml() string {
	i := slices.IndexFunc(operations, func(op *operation) bool { return op.name == r.Operation })
	if i < 0 || operations[i].parameter == "" || operations[i].optional && r.Argument == "" {
		return quote(r.Operation)
	}
	return fmt.Sprintf("{ op = %s, %s = %s }", quote(r.Operation), operations[i].parameter, quote(r.Argument))
}

func (s String) toml() string {
	if s.Text == nil {
		return fmt.Sprintf("{ label = %s }", quote(string(s.Label)))
	}
	return fmt.Sprintf("{ label = %s, text = %s }", quote(string(s.Label)), quote(*s.Text))
}

// quote writes a TOML string. Go's own quoting has escapes that TOML lacks.
func quote(s string) string {
	var quoted strings.Builder
	for _, r := range s {
		switch {
		case r == '"', r == '\\':
			quoted.WriteString(`\` + string(r))
		case r < ' ', r == 0x7f:
			fmt.Fprintf(&quoted, `\u%04X`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// A document is a table's source, cut into pieces so that each label and string has its own.
type document struct {
	pieces []string
	// items has the piece of each label and string, by section and text.Key.
	items map[[2]string]int
	// ends has the piece that ends each section.
	ends     map[string]int
	comments []string
	newline  string
	// plain is false if some label or string is not simply "key = value" below its section's header.
	plain bool
}

func readDocument(source string) *document {
	d := &document{items: map[[2]string]int{}, ends: map[string]int{}, newline: "\n", plain: true}
	if strings.Contains(source, "\r\n") {
		d.newline = "\r\n"
	}
	var read int
	cut := func(end int) int {
		d.pieces, read = append(d.pieces, source[read:end]), end
		return len(d.pieces) - 1
	}
	cutLine := func(from int) int {
		if n := strings.IndexByte(source[from:], '\n'); n >= 0 {
			return cut(from + n + 1)
		}
		return cut(len(source))
	}
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(source))
	var section string
	for parser.NextExpression() {
		node := parser.Expression()
		for n := node; n != nil; n = n.Next() {
			d.noteComments(n)
		}
		if node.Kind == unstable.Comment {
			continue
		}
		key := settingAt(nil, node)
		d.plain = d.plain && len(key.path) == 1
		switch {
		case node.Kind == unstable.Table:
			section = strings.ToLower(key.path[0])
			d.ends[section] = cutLine(key.offset)
		case section == "":
			d.plain = d.plain && node.Value().Kind == unstable.String
		default:
			cut(int(node.Raw.Offset))
			d.items[[2]string{section, text.Key(key.path[0])}] = cut(int(node.Raw.Offset + node.Raw.Length))
			d.ends[section] = cutLine(read)
		}
	}
	cut(len(source))
	return d
}

func (d *document) noteComments(node *unstable.Node) {
	if node.Kind == unstable.Comment {
		d.comments = append(d.comments, strings.TrimRight(string(node.Data), "\r"))
	}
	for children := node.Children(); children.Next(); {
		d.noteComments(children.Node())
	}
}

// put replaces the line of a label or string, or adds one to the end of its section.
func (d *document) put(section, name, line string) {
	key := [2]string{section, text.Key(name)}
	if i, present := d.items[key]; present {
		d.pieces[i] = line
		return
	}
	end, present := d.ends[section]
	if !present {
		end = len(d.pieces)
		d.pieces, d.ends[section] = append(d.pieces, d.newline+"["+section+"]"), end
	}
	if !strings.HasSuffix(d.pieces[end], "\n") {
		d.pieces[end] += d.newline
	}
	d.pieces[end] += line + d.newline
}

// remove takes out a string's line, but for a comment on it.
func (d *document) remove(section, name string) {
	key := [2]string{section, text.Key(name)}
	if i, present := d.items[key]; present {
		d.pieces[i], d.pieces[i+1] = "", strings.TrimLeft(d.pieces[i+1], " \t\r\n")
		delete(d.items, key)
	}
}

func (d *document) String() string { return strings.Join(d.pieces, "") }

// flatten writes a table plainly, with its comments at the top.
func flatten(source string, comments []string) (string, error) {
	t := &Table{}
	settings, err := readSettings([]byte(source))
	if err == nil {
		settings, err = t.takeStandard(settings)
	}
	if err != nil {
		return "", err
	}
	items, err := groupItems(settings)
	if err != nil {
		return "", err
	}
	lines := comments
	if t.standard != "" {
		lines = append(lines, "standard = "+quote(string(t.standard)))
	}
	for _, section := range []string{"labels", "strings"} {
		lines = append(lines, "", "["+section+"]")
		for _, it := range items {
			if it.section != section {
				continue
			}
			var pairs []string
			for _, key := range slices.Sorted(maps.Keys(it.settings)) {
				pairs = append(pairs, key+" = "+quote(it.settings[key].value))
			}
			lines = append(lines, quote(it.name)+" = { "+strings.Join(pairs, ", ")+" }")
		}
	}
	return strings.Join(lines, "\n") + "\n", nil
}
