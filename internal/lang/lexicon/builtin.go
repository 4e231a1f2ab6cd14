package lexicon

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"nanashi/internal/record"
)

// The lists hold words separated by white space, under a [SECTION] that is a
// label or, for grammar, a role and a label. In a word, _ is a space, one group
// {a,b} gives a term for each choice, and a final ? marks a doubtful term.
//
//go:embed lists/*.txt
var lists embed.FS

// The scores of a protected span. A confident model may overrule a doubtful one.
const (
	sure     = 1
	doubtful = 0.5
)

// A sense is what a list says about a word.
type sense struct {
	label record.Label
	score float64
}

type listed struct {
	term string
	sense
}

// readLists returns the words of each role; plain terms have the empty role.
func readLists() map[string][]listed {
	roles := map[string][]listed{}
	// Neither call can fail on an embedded file with a constant pattern.
	names, _ := fs.Glob(lists, "lists/*.txt")
	for _, name := range names {
		content, _ := lists.ReadFile(name)
		var role string
		var label record.Label
		for line := range strings.Lines(string(content)) {
			line = strings.TrimSpace(line)
			switch {
			case strings.HasPrefix(line, "#"):
			case strings.HasPrefix(line, "["):
				role, label = "", ""
				for part := range strings.FieldsSeq(strings.Trim(line, "[]")) {
					if record.Label(part).IsProtected() {
						label = record.Label(part)
					} else {
						role = part
					}
				}
			default:
				for word := range strings.FieldsSeq(line) {
					roles[role] = appendWord(roles[role], word, label)
				}
			}
		}
	}
	return roles
}

func appendWord(words []listed, word string, label record.Label) []listed {
	s := sense{label, sure}
	word, marked := strings.CutSuffix(strings.ReplaceAll(word, "_", " "), "?")
	if marked {
		s.score = doubtful
	}
	before, rest, _ := strings.Cut(word, "{")
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		words = append(words, listed{before + choice + after, s})
	}
	return words
}

// spellings returns the usual ways of writing a term, its own first.
func spellings(term string) []string {
	all := []string{term}
	vary := func(mark string, others ...string) {
		if !strings.Contains(term, mark) {
			return
		}
		for _, spelling := range all {
			for _, other := range others {
				all = append(all, strings.ReplaceAll(spelling, mark, other))
			}
		}
	}
	vary("'s ", " ", "s ", "s' ", "' ")
	vary("-", " ")
	vary("・", "", "-", "=")
	return all
}

func index(words []listed) *trie[sense] {
	items := make([]item[sense], 0, len(words))
	for _, w := range words {
		for _, spelling := range spellings(w.term) {
			items = append(items, item[sense]{keyOf(spelling), w.sense, len(items)})
		}
	}
	return newTrie(items)
}

// indexBackwards is for endings, which are read from their last rune.
func indexBackwards(words []listed) *trie[sense] {
	items := make([]item[sense], len(words))
	for i, w := range words {
		items[i] = item[sense]{keyOf(w.term), w.sense, i}
		slices.Reverse(items[i].key)
	}
	return newTrie(items)
}

// indexSpelled keeps each word's own spelling for a match to be compared with.
func indexSpelled(words []listed) *trie[listed] {
	items := make([]item[listed], len(words))
	for i, w := range words {
		items[i] = item[listed]{keyOf(w.term), w, i}
	}
	return newTrie(items)
}

// A dictionary holds the lists by role; lists/grammar.txt explains each.
type dictionary struct {
	terms, eponyms, heads, openHeads   *trie[sense]
	doseForms, makers, drugEndings     *trie[sense]
	compounds, sequels, verbs, objects *trie[sense]
	titles, honorifics, commonWords    *trie[sense]
	scales, outOfTen, links, places    *trie[sense]
	gradeWords, grades, afterGrades    *trie[sense]
	abbreviations                      *trie[listed]
	// listed is for the tries with which a term begins.
	listed *openings
}

var builtin = sync.OnceValue(loadDictionary)

func loadDictionary() *dictionary {
	roles := readLists()
	d := &dictionary{
		terms:         index(roles[""]),
		eponyms:       index(roles["eponym"]),
		heads:         index(append(roles["head"], roles["open-head"]...)),
		openHeads:     index(roles["open-head"]),
		doseForms:     index(roles["dose-form"]),
		makers:        index(roles["maker"]),
		drugEndings:   indexBackwards(roles["drug-ending"]),
		compounds:     index(roles["compound"]),
		sequels:       index(roles["sequel"]),
		verbs:         index(roles["verb"]),
		objects:       index(roles["object"]),
		titles:        index(roles["title"]),
		honorifics:    index(roles["honorific"]),
		commonWords:   index(roles["common-word"]),
		scales:        index(roles["scale"]),
		outOfTen:      index(roles["out-of-ten"]),
		links:         index(roles["link"]),
		places:        index(roles["place"]),
		gradeWords:    index(roles["grade-word"]),
		grades:        index(roles["grade"]),
		afterGrades:   index(roles["after-grade"]),
		abbreviations: indexSpelled(roles["abbreviation"]),
	}
	d.listed = openingsOf(d.terms, d.eponyms, d.abbreviations, d.scales, d.makers)
	return d
}

// Builtin returns the listed protected terms, each once and in a fixed order.
// It leaves out what Protected composes from an eponym and a head word, and the
// abbreviations, which hold in one letter case only.
func Builtin() []Entry {
	var entries []Entry
	seen := map[string]bool{}
	for _, w := range readLists()[""] {
		if !seen[w.term] {
			seen[w.term] = true
			entries = append(entries, Entry{w.term, w.label})
		}
	}
	return entries
}
