package column

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"nanashi/internal/text"
)

// longestPhrase bounds the work on a cell that is no header. It is in bytes.
const longestPhrase = 120

// A phrase is a header in lower case without digits, spaces or punctuation.
type phrase struct {
	letters string
	// inWord has the offsets inside a Latin word, where no other may start:
	// "lipid" does not end in "id".
	inWord map[int]bool
}

func phraseOf(folded string) phrase {
	p := phrase{inWord: map[int]bool{}}
	runes := []rune(folded)
	for i, r := range runes {
		if !unicode.IsLetter(r) && r != '〒' && r != '#' {
			continue
		}
		if i > 0 && text.IsLatin(r) && text.IsLatin(runes[i-1]) {
			// A capital starts a word in patientID and in MRNNumber.
			beforeLower := i+1 < len(runes) && unicode.IsLower(runes[i+1])
			p.inWord[len(p.letters)] = !unicode.IsUpper(r) || unicode.IsUpper(runes[i-1]) && !beforeLower
		}
		p.letters += string(unicode.ToLower(r))
	}
	return p
}

// last returns the sense of the longest known word that ends p, and what
// stands before it.
func (p phrase) last() (sense, phrase) {
	for i := range p.letters {
		if s := senses[p.letters[i:]]; s != unknown && (!p.inWord[i] || isRunTogether(p.letters[:i])) {
			return s, phrase{p.letters[:i], p.inWord}
		}
	}
	return unknown, p
}

// isRunTogether reports whether letters end in an owner that is written
// without a break, as in PATIENTID or admissiondate.
func isRunTogether(letters string) bool {
	for i := range letters {
		if s := senses[letters[i:]]; s != unknown && (i == 0 && len(letters) > 1 || len(letters)-i > 4) {
			return true
		}
	}
	return false
}

// head is like last, but passes over modifiers.
func (p phrase) head() (sense, phrase) {
	s, before := p.last()
	if s != modifier && s != reading || before.letters == "" {
		return s, before
	}
	inner, rest := before.head()
	if s == reading && (inner == subject || inner == person) {
		return personName, before
	}
	return inner, rest
}

// isKnown reports whether p consists of known words only.
func (p phrase) isKnown() bool {
	s, before := p.last()
	return s != unknown && (before.letters == "" || before.isKnown())
}

var (
	brackets = regexp.MustCompile(`[(\[【].*?[)\]】]`)
	// countHeader is a measurement whatever it ends in: mg/日, number of patients.
	countHeader = regexp.MustCompile(`(?i)/(?:日|day|[dμum]?l\b)|\d[日月]$|^(?:number|no\.?|#|count)[ _]?of|^(?:n|num)[ _]|(?:年齢|\bage) ?\((?:.?[月日週]|mo|d|w)`)
	// leadingWord decides an English header from the front: Date of Admission.
	leadingWord = regexp.MustCompile(`(?:^|\.)(?i:(date|age|name)[ _]?(?:of|at|on))(?:[ _]|[A-Z])(.*)|^(?i:(date))[ _A-Z]`)
	// position names a column of a file without a header.
	position   = regexp.MustCompile(`^#\d+$`)
	manyDigits = regexp.MustCompile(`^\d|\d{3}|\d\D+\d`)
)

// IsHeader reports whether cell is a well-known header of any kind. A value
// that only ends like one, as 山田病院 and 3月5日 do, is not.
func IsHeader(cell string) bool {
	if len(cell) > longestPhrase {
		return false
	}
	folded := fold(cell)
	bare := folded
	if strings.ContainsAny(folded, "([【") {
		bare = brackets.ReplaceAllString(folded, "")
	}
	if strings.ContainsFunc(bare, text.IsDigit) && manyDigits.MatchString(bare) || strings.ContainsAny(folded, "@。") {
		return false
	}
	whole := phraseOf(folded)
	if s, _ := whole.last(); whole.isKnown() {
		return s != qualifier || senses[whole.letters] == unknown && leadingWord.MatchString(folded)
	}
	// Brackets may hold anything after a measurement, whose unit they give.
	if bare == folded {
		return false
	}
	outer := phraseOf(bare)
	s, _ := outer.head()
	return s == measurement && outer.isKnown()
}

// NamesField reports whether a header or key is made of well-known words alone, with no room for an identifier.
func NamesField(header string) bool {
	return IsHeader(header) && !strings.ContainsFunc(header, unicode.IsDigit) && phraseOf(fold(header)).isKnown()
}

// IsTermHeader reports whether a header stands over the names of drugs, diseases, tests or the like.
func IsTermHeader(header string) bool {
	s, before := phraseOf(brackets.ReplaceAllString(fold(header[:min(len(header), longestPhrase)]), "")).head()
	if s == nameOf {
		s, _ = before.head()
		return s == thing || s == exam || slices.Contains([]string{"", "品", "販売", "商品", "採用", "trade"}, before.letters)
	}
	return s == thing || s == exam
}

// IsPersonHeader reports whether a header stands over people's names beyond doubt.
func IsPersonHeader(header string) bool { return meaningOf(header) == meaning{sense: personName} }

// A meaning is what a header says of its column.
type meaning struct {
	sense sense
	// doubtful leaves the decision to the values.
	doubtful bool
}

func meaningOf(header string) meaning {
	if len(header) > longestPhrase {
		header = strings.ToValidUTF8(header[len(header)-longestPhrase:], "")
	}
	folded := fold(header)
	if position.MatchString(folded) {
		return meaning{}
	}
	if countHeader.MatchString(folded) {
		return meaning{sense: measurement}
	}
	nested := strings.Contains(folded, ".")
	outer := brackets.ReplaceAllString(folded, "")
	m := phraseOf(outer).meaning(nested)
	// Brackets may say what the header leaves open: 連絡先(電話), 患者(ID).
	if outer != folded && slices.Contains([]sense{unknown, contact, subject, person}, m.sense) {
		if inner := phraseOf(folded).meaning(nested); inner.sense != unknown && inner.sense != measurement {
			return inner
		}
	}
	if lead := leadingWord.FindStringSubmatch(outer); lead != nil && m.sense != birthDate && m.sense != measurement {
		if s := senses[strings.ToLower(lead[1]+lead[3])]; s != nameOf {
			return meaning{s, true}
		}
		return phraseOf(lead[2] + " name").meaning(nested)
	}
	return m
}

func (p phrase) meaning(nested bool) meaning {
	s, before := p.head()
	owner, _ := before.head()
	if trimmed, ok := strings.CutSuffix(before.letters, "の"); ok {
		owner, _ = phrase{trimmed, p.inWord}.head()
	}
	switch s {
	case nameOf:
		return nameMeaning(owner, before.letters == "" || nested)
	case idOf, numberOf:
		return numberMeaning(s, owner)
	case reading:
		return meaning{personName, true}
	case modifier, qualifier, paper, exam, thing:
		return meaning{}
	case identifier:
		if owner == subject && strings.HasSuffix(p.letters, "identifier") {
			return meaning{sense: subjectNumber}
		}
	}
	// After an unknown word, the last one may be part of something else.
	return meaning{s, before.letters != "" && !before.isKnown() || s == date || s == phone || s == email || s == facility}
}

func nameMeaning(owner sense, alone bool) meaning {
	switch {
	case owner == subject, owner == dossier, owner == person, owner == contact, owner == personName, owner == reading, owner == modifier:
		return meaning{personName, owner != subject && owner != personName}
	case owner == facility, owner == address:
		return meaning{sense: owner}
	case alone && (owner == unknown || owner == qualifier || owner == paper):
		return meaning{personName, true}
	}
	return meaning{sense: prose}
}

func numberMeaning(s, owner sense) meaning {
	switch owner {
	case subject, dossier, subjectNumber:
		return meaning{sense: subjectNumber}
	case person, paper, identifier, facility:
		return meaning{sense: identifier}
	case thing, code:
		return meaning{sense: code}
	case exam:
		return meaning{code, true}
	case email, contact:
		return meaning{contact, true}
	case phone, address:
		if s == numberOf {
			return meaning{sense: owner}
		}
	}
	if s == idOf {
		return meaning{identifier, true}
	}
	return meaning{numberOf, true}
}
