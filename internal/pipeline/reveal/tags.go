package reveal

import (
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/replace"
	"nanashi/internal/text"
)

// A tag is a stretch of folded text with the shape of a tag or a token.
type tag struct {
	start, end int
	// word is in English and lower case, and body is the number or the keyed token.
	word, body string
	key        string
	// opener is the bracket, or 0.
	opener rune
	// marked says that the word is in Japanese or in capitals, and spaced that a space follows it.
	marked, spaced bool
}

const (
	// tagMark opens the key of a tag, and of no phrase.
	tagMark = "["
	dayWord = "day"
	// tokenDigits is the least that the numbered token of an ID column has.
	tokenDigits = 6
	// markdown may stand anywhere inside a tag.
	markdown = " *_`\\"
)

type tagWord struct {
	written []rune
	english string
}

var (
	tagWords = func() map[rune][]tagWord {
		words, byFirst := replace.TagWords(), map[rune][]tagWord{}
		words[dayWord] = dayWord
		for written, english := range words {
			runes := []rune(written)
			byFirst[runes[0]] = append(byFirst[runes[0]], tagWord{runes, english})
		}
		return byFirst
	}()
	closers = map[rune]rune{'[': ']', '【': '】', '(': ')', '〔': '〕', '<': '>', '{': '}', '〈': '〉', '《': '》', '〖': '〗'}
)

func at(runes []rune, i int) rune {
	if i < 0 || i >= len(runes) {
		return '\n'
	}
	return runes[i]
}

func isAlphanumeric(r rune) bool { return text.IsLatin(r) || text.IsDigit(r) }

// skip steps over a few characters of a set, in either direction.
func skip(runes []rune, i, step int, set string) int {
	for n := 0; n < 5 && strings.ContainsRune(set, at(runes, i)); n++ {
		i += step
	}
	return i
}

// linkedAt reports whether a keyed token may begin at i.
func linkedAt(runes []rune, i int) bool {
	end := i + replace.LinkedLength
	return end <= len(runes) && text.IsLatin(runes[i]) && !isAlphanumeric(at(runes, i-1)) && !isAlphanumeric(at(runes, end)) &&
		!slices.ContainsFunc(runes[i:end], func(r rune) bool {
			return r > unicode.MaxASCII || !isAlphanumeric(r) || strings.ContainsRune("AEIOUaeiou", r)
		})
}

// tagAt reads the tag whose word, or the bare token that, begins at i.
func tagAt(runes []rune, i int) (t tag, ok bool) {
	if text.SameRun(at(runes, i-1), runes[i]) {
		return t, false
	}
	t.start, t.end = i, i
	for _, w := range tagWords[unicode.ToLower(runes[i])] {
		written := runes[i:min(i+len(w.written), len(runes))]
		if slices.EqualFunc(written, w.written, func(a, b rune) bool { return unicode.ToLower(a) == b }) {
			t.word, t.end, t.marked = w.english, i+len(written), !slices.ContainsFunc(written, unicode.IsLower)
		}
	}
	from := i
	if t.word != "" {
		from = skip(runes, t.end, 1, markdown+"-#")
	}
	to := from
	if linkedAt(runes, from) {
		to += replace.LinkedLength
	} else if t.word == "" {
		return t, false
	}
	for text.IsDigit(at(runes, to)) {
		to++
	}
	if t.body = strings.ToLower(string(runes[from:to])); t.body != "" {
		if t.word == dayWord && runes[from-1] == '-' {
			t.body = "-" + t.body
		}
		t.spaced, t.end = slices.Contains(runes[t.end:from], ' '), to
	}
	if t.word != "" {
		t.takeBrackets(runes)
	}
	switch {
	case t.isLinked():
		t.key = tagMark + t.body
	case t.body != "":
		t.key = tagMark + t.word + t.body
	case t.word == "patient" && t.opener != 0:
		t.key = tagMark + "patient1"
	}
	return t, t.key != "" && (t.opener != 0 || !isAlphanumeric(at(runes, t.end)))
}

func (t *tag) takeBrackets(runes []rune) {
	open, shut := skip(runes, t.start-1, -1, markdown), skip(runes, t.end, 1, markdown)
	closer, ok := closers[at(runes, open)]
	if !ok || at(runes, shut) != closer {
		return
	}
	if t.opener = runes[open]; t.opener == '{' && at(runes, open-1) == '{' && at(runes, shut+1) == '}' {
		open, shut = open-1, shut+1
	}
	// A backslash before a tag alone may be that of a path.
	if at(runes, open-1) == '\\' && runes[shut-1] == '\\' {
		open--
	}
	t.start, t.end = open, shut+1
}

func (t tag) isLinked() bool { return len(t.body) == replace.LinkedLength && t.body[0] >= 'a' }

func (t tag) isToken() bool {
	return t.isLinked() || t.word == "id" && len(t.body) >= tokenDigits && !t.spaced
}

// counters follow a number that counts: 医師2名, 施設1か所.
const counters = "名人例件歳才回通つ日月年時番号床軒棟ヶケカ箇%"

// isPlain reports whether a tag in other brackets than its own, or in none, can be nothing else.
func (t tag) isPlain(runes []rune) bool {
	next := at(runes, t.end)
	switch {
	case t.opener == '[' || t.isToken():
		return true
	case t.word == dayWord: // A course of treatment has its own (day 3).
		return t.opener != 0 && t.opener != '('
	case t.body == "": // 【患者】 is also a caption, and (patient) a remark.
		return t.marked && (text.IsLatin(runes[t.end-2]) || t.opener != '(' && (text.IsHiragana(next) || hasTitle(runes, t.end)))
	case t.opener != 0:
		return t.opener != '(' || !t.spaced || t.word != "age" && t.word != "id"
	case strings.ContainsRune(counters, next), next == 'か' && at(runes, t.end+1) == '所', continuesNumber(runes, t.end, 1):
		return false
	case next == ':' && at(runes, skip(runes, t.end+1, 1, " ")) == '[': // 電話1: [電話1]
		return false
	case t.spaced:
		return t.marked && t.word == "name"
	}
	return true
}

// continuesNumber reports whether the number beside i goes on there, in a direction.
func continuesNumber(runes []rune, i, step int) bool {
	return text.IsDigit(at(runes, i-step)) && strings.ContainsRune("./-:", at(runes, i)) && text.IsDigit(at(runes, i+step))
}

// findTags returns the tags of a line. One in its own brackets counts even if the mapping lacks it.
func (x *Index) findTags(l *line) (finds []find) {
	for i := 0; i < len(l.runes); i++ {
		t, ok := tagAt(l.runes, i)
		if !ok {
			continue
		}
		_, isToken := x.tokens[t.key]
		known := isToken || x.holders[t.key].first != nil || t.word == dayWord && x.counts
		f := find{start: t.start, end: t.end, key: t.key}
		switch {
		case !known && (t.opener != '[' || t.body == "" || t.word == dayWord):
		case t.opener == 0 && l.isCaption && !isToken: // The column 住所1.
		case t.isPlain(l.runes):
			finds, i = append(finds, f), t.end-1
		case t.body == "" && t.opener != '(':
			f.doubtful = true
			finds = append(finds, f)
		}
	}
	return finds
}
