package markup

import (
	"slices"
	"strings"
)

// Style is not examined. What is made of known words and short numbers stays, and the rest is left out.

var (
	nameWord     = pattern(`[A-Z]?[a-z]+|[A-Z]+|\d+|[^-_]`)
	styleComment = pattern(`(?s)/\*.*?\*/|<!--|-->|@(?:import|charset)[^;]*;`)
	selectorWord = pattern(`[.#]?[^\s.#,>+~*:()]+`)
)

// isPlainName reports whether a class, an anchor or a property is made of known words: MsoNormal, col-6.
func isPlainName(name string) bool {
	const longest = 48
	if name == "" || len(name) > longest || strings.HasPrefix(name, "name-") {
		return false
	}
	digits := 0
	for _, word := range nameWord().FindAllString(name, -1) {
		if word[0] >= '0' && word[0] <= '9' {
			digits += len(word)
		} else if word = strings.ToLower(word); !isStyleWord(word) && !isHTMLName(word) || isColour(word) && word != name {
			return false
		}
	}
	return digits <= 2
}

// isColour tells the known words that are surnames too.
var isColour = words("black white green gray grey")

func isStyleValue(value string, isFont bool) bool {
	const longest, mostDigits = 200, 20
	digits := 0
	for word := range strings.FieldsFuncSeq(strings.ToLower(value), func(r rune) bool { return strings.ContainsRune(spaces+`,()/!"'`, r) }) {
		if isMeasure(word) {
			digits += len(strings.Trim(word, "abcdefghijklmnopqrstuvwxyz%#"))
		} else if slices.ContainsFunc(strings.FieldsFunc(word, func(r rune) bool { return r == '-' || r == '_' }), func(part string) bool {
			return !isStyleWord(part) && (!isFont || !isFontWord(part))
		}) {
			return false
		}
	}
	return len(value) <= longest && digits <= mostDigits && strings.Count(value, `"`)%2 == 0 && strings.Count(value, "'")%2 == 0 &&
		(isFont || !strings.ContainsAny(value, `"'`))
}

// declarations returns those of a style that can hold no content.
func (b *builder) declarations(style string) string {
	var kept []string
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		property = strings.ToLower(strings.Trim(property, spaces))
		if isBlank(declaration) || isPlainName(strings.Replace(property, "white-space", "space", 1)) && property != "content" && isStyleValue(value, strings.Contains(property, "font")) {
			kept = append(kept, declaration)
		} else {
			b.omit("style")
		}
	}
	return strings.Join(kept, ";")
}

func (b *builder) styleSheet(n *node) {
	var sheet strings.Builder
	for _, c := range n.children {
		sheet.WriteString(c.text)
	}
	text := styleComment().ReplaceAllStringFunc(sheet.String(), func(found string) string {
		if found != "<!--" && found != "-->" {
			b.omit("style")
		}
		return ""
	})
	b.rules(text, true)
}

func (b *builder) rules(sheet string, isTop bool) {
	for {
		head, rest, found := strings.Cut(sheet, "{")
		if !found {
			if isBlank(sheet) {
				b.write(sheet)
			}
			return
		}
		end := 0
		for depth := 1; end < len(rest); end++ {
			if rest[end] == '{' {
				depth++
			} else if rest[end] == '}' {
				if depth--; depth == 0 {
					break
				}
			}
		}
		query, isMedia := strings.CutPrefix(strings.TrimLeft(head, spaces), "@media")
		if isMedia && isTop && isStyleValue(strings.ReplaceAll(query, ":", " "), false) {
			b.write(head, "{")
			b.rules(rest[:end], false)
			b.write("}")
		} else if selector, ok := b.selector(head); ok {
			b.write(selector, "{", b.declarations(rest[:end]), "}")
		} else {
			b.omit("style")
		}
		sheet = rest[min(end+1, len(rest)):]
	}
}

// selector returns one with the aliases of its classes, unless it has other unknown words.
func (b *builder) selector(selector string) (string, bool) {
	known := true
	selector = selectorWord().ReplaceAllStringFunc(selector, func(word string) string {
		if (word[0] == '.' || word[0] == '#') && isName(word[1:]) {
			return word[:1] + b.alias(word[1:])
		}
		known = known && (word == "@page" || isPlainName(word) || isHTMLName(strings.ToLower(word)))
		return word
	})
	return selector, known
}
