package replace

import (
	"errors"
	"slices"
	"strings"

	"nanashi/internal/fault"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A setting is one value of a TOML document under its whole key, whether that
// was written with headers, dots or braces.
type setting struct {
	path  []string
	value string
	// container marks a header or a pair of braces, which has no value itself.
	container bool
	offset    int
}

// A mistake is an error at a byte offset of the table. It never quotes the
// table, whose strings are identifiers.
type mistake struct {
	offset int
	error
}

var errNotTOML = fault.Errorf("table-not-toml", `not valid TOML; put text, Japanese keys too, in straight double quotes, as in "山田病院" = "甲病院"`)

// readSettings walks the syntax tree, because decoding forgets positions.
func readSettings(source []byte) ([]setting, error) {
	var parser unstable.Parser
	parser.Reset(source)
	var settings []setting
	var section []string
	for parser.NextExpression() {
		var err error
		switch node := parser.Expression(); node.Kind {
		case unstable.Table:
			header := settingAt(nil, node)
			header.container = true
			settings, section = append(settings, header), header.path
		case unstable.KeyValue:
			settings, err = appendSettings(settings, section, node)
		default:
			err = &mistake{settingAt(nil, node).offset, fault.Errorf("table-double-brackets", "a section has single brackets, as in [strings]")}
		}
		if err != nil {
			return nil, err
		}
	}
	if parser.Error() != nil {
		return nil, checkTOML(source)
	}
	return settings, nil
}

func appendSettings(settings []setting, parent []string, pair *unstable.Node) ([]setting, error) {
	s := settingAt(parent, pair)
	switch value := pair.Value(); value.Kind {
	case unstable.String:
		s.value = string(value.Data)
		return append(settings, s), nil
	case unstable.InlineTable:
		s.container = true
		settings = append(settings, s)
		for children := value.Children(); children.Next(); {
			var err error
			if settings, err = appendSettings(settings, s.path, children.Node()); err != nil {
				return nil, err
			}
		}
		return settings, nil
	default:
		return nil, &mistake{s.offset, fault.Errorf("table-unquoted", "the value must be text in double quotes")}
	}
}

func settingAt(parent []string, node *unstable.Node) setting {
	s := setting{path: slices.Clone(parent)}
	for keys := node.Key(); keys.Next(); {
		s.path = append(s.path, string(keys.Node().Data))
		s.offset = int(keys.Node().Raw.Offset)
	}
	return s
}

// checkTOML reports bad syntax and redefined sections. It withholds the
// decoder's message, which quotes the input.
func checkTOML(source []byte) error {
	err := toml.Unmarshal(source, new(map[string]any))
	if err == nil {
		return nil
	}
	m := &mistake{error: errNotTOML}
	if strings.Contains(err.Error(), "already") {
		m.error = fault.Errorf("table-section-twice", "this section or key is given twice")
	}
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		for _, before := range strings.SplitAfter(string(source), "\n")[:line-1] {
			m.offset += len(before)
		}
	}
	return m
}
