package text

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/ikawaha/kagome-dict/dict"
	"github.com/ikawaha/kagome-dict/ipa"
	"github.com/ikawaha/kagome/v2/tokenizer"
)

// A WordKind is a set of things that the Japanese dictionary takes a string for.
type WordKind uint8

// The kinds of dictionary entry.
const (
	Surname WordKind = 1 << iota
	GivenName
	Place
	Organisation
	Country
	OtherProper
	Ordinary
)

// A Word is a range of folded text that the tokenizer takes for one word.
type Word struct {
	Start, End int
	// Tag numbers the word's part of speech and inflection; 0 outside Japanese text.
	Tag int
	// Kind is 0 for a word that is not in the dictionary.
	Kind WordKind
}

type dictionary struct {
	*dict.Dict
	grammar
	tokenizer *tokenizer.Tokenizer
	kinds     []WordKind
	// homographs is Index.Dup as a slice: how many more words share each word's spelling.
	homographs []uint8
	// names has the surnames and given names by their number in the dictionary.
	names map[int]listedName
	// nameReadings holds the katakana readings of surnames and given names.
	nameReadings map[string]WordKind
}

// japanese loads on first use. It leaves out the words' readings and base forms, which are slow to load.
var japanese = sync.OnceValue(func() *dictionary {
	d := newDictionary(readDictionary(dictionaryFile))
	d.names, d.nameReadings = make(map[int]listedName, 35_000), map[string]WordKind{}
	rest := namesFile
	for id, kind := range d.kinds {
		if kind&(Surname|GivenName) != 0 {
			var name listedName
			name.spelling, rest, _ = strings.Cut(rest, " ")
			name.reading, rest, _ = strings.Cut(rest, "\n")
			d.names[id] = name
			d.nameReadings[name.reading] |= kind
		}
	}
	return d
})

// namesFile has a line for each name of the dictionary, in its order.
//
//go:generate go test -run TestNamesFile -update
//go:embed names.txt
var namesFile string

type listedName struct{ spelling, reading string }

func newDictionary(words *dict.Dict, g grammar) *dictionary {
	d := &dictionary{Dict: words, grammar: g, kinds: make([]WordKind, len(g.PartOf))}
	var err error
	if d.tokenizer, err = tokenizer.New(words, tokenizer.OmitBosEos()); err != nil {
		panic(err) // the dictionary is embedded
	}
	d.homographs = make([]uint8, len(g.PartOf))
	for first, more := range words.Index.Dup {
		d.homographs[first] = uint8(more)
	}
	kinds := make([]WordKind, len(g.Parts))
	for part, levels := range g.Parts {
		kinds[part] = kindOf(levels)
	}
	for id, part := range g.PartOf {
		d.kinds[id] = kinds[part]
	}
	return d
}

var whole = sync.OnceValue(func() *dictionary { return newDictionary(ipa.Dict(), grammarOf(ipa.Dict().POSTable)) })

func kindOf(levels []string) WordKind {
	switch {
	case levels[1] != "固有名詞":
		return Ordinary
	case levels[3] == "姓":
		return Surname
	case levels[3] == "名":
		return GivenName
	case levels[3] == "国":
		return Country
	case levels[2] == "地域":
		return Place
	case levels[2] == "組織":
		return Organisation
	}
	return OtherProper
}

// Words splits one window of folded text into words, leaving out spaces.
func Words(runes []rune) []Word {
	if !slices.ContainsFunc(runes, IsJapanese) {
		return latinWords(runes)
	}
	return slices.DeleteFunc(japanese().cheapestWords(runes), func(w Word) bool {
		return !slices.ContainsFunc(runes[w.Start:w.End], func(r rune) bool { return !unicode.IsSpace(r) })
	})
}

func latinWords(runes []rune) []Word {
	words := make([]Word, 0, len(runes)/3)
	for i, r := range runes {
		switch {
		case unicode.IsSpace(r):
		case i > 0 && SameRun(runes[i-1], r):
			words[len(words)-1].End++
		default:
			words = append(words, Word{Start: i, End: i + 1})
		}
	}
	return words
}

// SameRun reports whether two neighbours are both Latin letters or both digits.
func SameRun(a, b rune) bool { return IsLatin(a) && IsLatin(b) || IsDigit(a) && IsDigit(b) }

// Entries calls found for every dictionary entry that s begins with, whether or
// not the tokenizer would choose it, with its length in runes.
func Entries(s string, found func(length int, kind WordKind)) {
	d := japanese()
	d.eachPrefix(s, func(length, first, last int) {
		for _, kind := range d.kinds[first : last+1] {
			found(length, kind)
		}
	})
}

// eachPrefix visits each spelling that s begins with: its length in runes, and the numbers of its first and last word.
func (d *dictionary) eachPrefix(s string, visit func(length, first, last int)) {
	d.Index.Da.CommonPrefixSearchCallback(s, func(id, bytes int) {
		visit(utf8.RuneCountInString(s[:bytes]), id, id+int(d.homographs[id]))
	})
}

// Kinds returns all that the dictionary takes word for.
func Kinds(word string) WordKind {
	d := japanese()
	var kinds WordKind
	for _, id := range d.Index.Search(word) {
		kinds |= d.kinds[id]
	}
	return kinds
}

// NameReadings returns the katakana readings of word as a surname or given name.
func NameReadings(word string) []string {
	d := japanese()
	var readings []string
	for _, id := range d.Index.Search(word) {
		if d.kinds[id]&(Surname|GivenName) != 0 && !slices.Contains(readings, d.names[id].reading) {
			readings = append(readings, d.names[id].reading)
		}
	}
	return readings
}

// ReadingKinds says whether kana of either script is the reading of a surname or given name.
func ReadingKinds(kana string) WordKind {
	return japanese().nameReadings[strings.Map(ToKatakana, kana)]
}

// KindsWithReadings is Kinds that also takes word for the reading of a name.
func KindsWithReadings(word string) WordKind { return Kinds(word) | ReadingKinds(word) }

// A TaggedWord is a word with its grammar, for export.
type TaggedWord struct {
	Start, End         int
	Tag, Base, Reading string
	// Known is set for a word of the dictionary.
	Known bool
}

// Tagged splits folded text of any length into tagged words, without Base and Reading.
func Tagged(runes []rune) []TaggedWord { return japanese().tagged(runes) }

// TaggedInFull gives those too, and first takes a second to load them.
func TaggedInFull(runes []rune) []TaggedWord { return whole().tagged(runes) }

func (d *dictionary) tagged(runes []rune) []TaggedWord {
	var words []TaggedWord
	for window := range Windows(runes) {
		for _, t := range d.tokenizer.Tokenize(string(runes[window.Start:window.End])) {
			if strings.TrimSpace(t.Surface) == "" {
				continue
			}
			levels := slices.DeleteFunc(d.partOfSpeech(t), func(level string) bool { return level == "*" })
			w := TaggedWord{Start: window.Start + t.Start, End: window.Start + t.End, Tag: strings.Join(levels, ",")}
			if w.Known = t.Class == tokenizer.KNOWN; w.Known && d.Contents != nil {
				w.Base, _ = t.BaseForm()
				w.Reading, _ = t.Reading()
			}
			words = append(words, w)
		}
	}
	return words
}

func (d *dictionary) partOfSpeech(t tokenizer.Token) []string {
	if t.Class == tokenizer.KNOWN {
		return slices.Clone(d.Parts[d.PartOf[t.ID]])
	}
	return t.POS()
}

// EachName calls visit with the spelling and katakana reading of every surname
// and given name in the dictionary, in a fixed order.
func EachName(visit func(spelling, reading string, kind WordKind)) {
	d := japanese()
	for id, kind := range d.kinds {
		if kind&(Surname|GivenName) != 0 {
			visit(d.names[id].spelling, d.names[id].reading, kind)
		}
	}
}
