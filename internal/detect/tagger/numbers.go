package tagger

import (
	"strings"

	"nanashi/internal/record"
)

// A number is a run of digits with the marks that join them: 5200, 4/18, 12.5-14.
// Whether it is a date, an ID or a finding depends on it as a whole, on the name of
// its row, and on the other numbers of the passage.
type number struct {
	first, last int // units
	// shape has the size of each part, and outline only the marks.
	shape, outline uint32
	// a and b are its last two parts, if a mark that dates have joins them.
	a, b   int
	joiner rune
	// line numbers its line, on which place and fromEnd count the numbers before and after it.
	line, place, fromEnd int
	// dated is set if a rule is sure enough to mask it as a date.
	dated bool
}

// sizeOf tells months, days, minutes, years and round numbers apart.
func sizeOf(digits []rune) (size uint32, value int) {
	for _, r := range digits[:min(len(digits), 9)] {
		value = 10*value + int(r-'0')
	}
	for _, limit := range [...]int{1, 13, 32, 60, 100, 1900, 2060} {
		size += bit(value >= limit)
	}
	return mix(size, uint32(min(len(digits), 12)), bit(digits[0] == '0'), bit(value >= 100 && value%50 == 0)), value
}

func (p *passage) findNumbers(hints []record.Span) {
	var line, place int
	for i := 0; i < len(p.units); i++ {
		if p.lower[p.units[i].start] == '\n' {
			line, place = line+1, 0
		}
		if p.units[i].script != digit {
			continue
		}
		n := number{first: i, line: line, place: place}
		place++
		for parts := 0; ; parts, i = parts+1, i+2 {
			size, value := sizeOf(p.lower[p.units[i].start:p.units[i].end])
			n.a, n.b, n.last = n.b, value, i
			if parts < 4 {
				n.shape, n.outline = mix(n.shape, uint32(n.joiner), size), mix(n.outline, uint32(n.joiner))
			}
			mark, next := p.unit(i+1), p.unit(i+2)
			if next.script != digit || next.start != p.units[i].end+1 || !strings.ContainsRune("/.-:,", p.lower[mark.start]) {
				break
			}
			n.joiner = p.lower[mark.start]
		}
		// 3月7日 settles the season as 3/7 does.
		if before := len(p.numbers) - 1; n.first == n.last && before >= 0 && p.numbers[before].last == i-2 && p.lower[p.units[i-1].start] == '月' {
			n.a, n.joiner = p.numbers[before].b, '月'
		}
		p.numbers = append(p.numbers, n)
		for j := n.first; j <= n.last; j++ {
			p.units[j].number = len(p.numbers)
		}
	}
	for i := len(p.numbers) - 2; i >= 0; i-- {
		if next := p.numbers[i+1]; next.line == p.numbers[i].line {
			p.numbers[i].fromEnd = next.fromEnd + 1
		}
	}
	for _, hint := range hints {
		if hint.Label == record.Date && hint.Score >= record.Sure {
			first, end := p.unitRange(hint.Start, hint.End)
			for _, u := range p.units[first:end] {
				if u.number > 0 {
					p.numbers[u.number-1].dated = true
				}
			}
		}
	}
}

// isPair reports whether the number may be a month and a day, in either order.
func (n *number) isPair() bool {
	return n.joiner != 0 && n.joiner != ':' && n.joiner != ',' && min(n.a, n.b) >= 1 && min(n.a, n.b) <= 12 && max(n.a, n.b) <= 31
}

// daysTo is roughly how far apart two pairs are on the calendar, if both are read alike.
func (n *number) daysTo(other *number) int {
	const year = 12 * 31
	distance := func(months, days int) int {
		d := (31*months + days + 2*year) % year
		return min(d, year-d)
	}
	least := year
	if n.a <= 12 && other.a <= 12 {
		least = distance(n.a-other.a, n.b-other.b)
	}
	if n.b <= 12 && other.b <= 12 && other.joiner != '月' && max(n.a, other.a) > 12 {
		least = min(least, distance(n.b-other.b, n.a-other.a))
	}
	return least
}

// numberFeatures describes the number of unit i. Its other units share the description.
func (p *passage) numberFeatures(f *featureList, i int) {
	index := p.units[i].number - 1
	n := &p.numbers[index]
	if i > n.first {
		if p.units[i].script == digit {
			*f = append(*f, p.described...)
		}
		return
	}
	start := len(*f)
	first, last := p.units[n.first].word, p.units[n.last].word
	before, after := p.word(first-1), p.word(last+1)
	spaced := mix(bit(p.units[n.first].joint >= afterSpace), bit(p.unit(n.last+1).joint >= afterSpace))
	// kind is the outline, with the parts' sizes only where they tell a date from a value.
	kind := mix(n.outline, bit(n.isPair()), bit(n.joiner == 0 && n.b <= 31), bit(n.joiner == 0 && n.b >= 1000))
	head := p.headOf(first)
	f.add(of(100).and(p.style).and(n.shape).and(p.units[i].rule))
	f.add(of(101).and(kind).and(before.id).and(spaced))
	f.add(of(102).and(kind).and(after.id).and(spaced))
	f.add(of(103).and(kind).and(head.id))
	f.add(of(104).and(kind).and(head.japanese).and(head.class.Medium()).and(head.form))
	f.add(of(105).and(kind).and(p.words[p.units[i].caption].id))
	f.add(of(106).and(kind).and(p.neighbour(index, -1)).and(p.neighbour(index, +1)).and(p.units[i].rule))
	f.add(of(107).and(kind).and(p.units[i].level).and(before.tag).and(after.tag))
	if n.joiner == 0 && n.b <= 31 {
		f.add(of(108).and(uint32(n.b)).and(after.id))
		f.add(of(109).and(after.id).and(p.word(last + 2).id).and(p.word(last + 3).tag))
		f.add(of(110).and(after.id).and(before.id).and(p.word(last + 2).tag))
		f.add(of(111).and(after.id).and(p.word(last + 2).id).and(bit(n.b > 7)).and(bit(n.b > 14)))
	}
	if n.joiner == 0 && n.b >= 90 && n.b <= 110 {
		p.ageFeatures(f, n)
	}
	if n.isPair() && n.joiner != '月' {
		p.pairFeatures(f, index)
	}
	p.described = append(p.described[:0], (*f)[start:]...)
}

// headOf returns the nearest word in letters before word i on its line: the name of a row of values.
func (p *passage) headOf(i int) *word {
	const reach = 24
	for j := i - 1; j >= max(0, i-reach); j-- {
		switch u := &p.units[p.words[j].first]; {
		case p.lower[u.start] == '\n':
			return &noWord
		case u.script != symbol && u.script != digit:
			return &p.words[j]
		}
	}
	return &noWord
}

// neighbour describes the number that stands right beside a number on one side, if any does.
func (p *passage) neighbour(index, side int) uint32 {
	if index+side < 0 || index+side >= len(p.numbers) {
		return 0
	}
	n, other := &p.numbers[index], &p.numbers[index+side]
	if gap := max(other.first-n.last, n.first-other.last); gap > 2 || p.lower[p.units[min(n.last, other.last)+1].start] == '\n' {
		return 0
	}
	return mix(other.outline, bit(other.isPair()), bit(other.dated), bit(other.shape == n.shape))
}

// mateIn describes the number in the same column of the line above or below, if it has the same
// marks. A column of dates runs forwards in small steps, and a column of counts has some that are no dates.
func (p *passage) mateIn(index, side int) uint32 {
	const reach, month = 16, 31
	n := &p.numbers[index]
	for j := index + side; j >= 0 && j < len(p.numbers) && (j-index)*side < reach; j += side {
		other := &p.numbers[j]
		if other.line == n.line+side && other.outline == n.outline && (other.place == n.place || other.fromEnd == n.fromEnd) {
			return mix(bit(other.isPair()), bit(other.isPair() && n.daysTo(other) <= month), bit(n.place == 0))
		}
	}
	return 0
}

// pairFeatures weighs 4/18 or 4.18 as a date: true dates lie near each other on the
// calendar, and counts stand among other counts.
func (p *passage) pairFeatures(f *featureList, index int) {
	const reach, far = 30, 999
	n := &p.numbers[index]
	toDate, toPair := far, far
	var counts, ratios uint32
	for j := max(0, index-reach); j < min(len(p.numbers), index+reach); j++ {
		other := &p.numbers[j]
		ratios += bit(j != index && other.outline == n.outline && p.units[other.first].rule == 0)
		switch {
		case j == index:
		case other.isPair() && other.dated:
			toDate = min(toDate, n.daysTo(other))
		case other.isPair() && other.joiner == n.joiner && n.daysTo(other) > 0:
			toPair = min(toPair, n.daysTo(other))
		case other.outline == n.outline && !other.isPair() && max(other.first-n.last, n.first-other.last) < 10:
			counts++
		}
	}
	band := func(days int) uint32 {
		return bit(days > 0) + bit(days > 7) + bit(days > 21) + bit(days > 60) + bit(days == far)
	}
	form, level := mix(n.outline, bit(p.style == japaneseStyle)), p.units[n.first].level
	f.add(of(120).and(form).and(band(toDate)).and(level))
	f.add(of(121).and(form).and(band(toDate)).and(band(toPair)))
	f.add(of(122).and(form).and(min(counts, 2)).and(level))
	f.add(of(123).and(form).and(uint32(n.b)).and(bit(n.a <= n.b)))
	f.add(of(124).and(form).and(uint32(n.b)).and(band(toDate)))
	f.add(of(130).and(form).and(min(ratios, 4)).and(bit(toDate == far)).and(bit(n.a <= n.b)))
	f.add(of(131).and(form).and(bit(toDate == far)).and(p.word(p.units[n.first].word - 1).tag).and(bit(n.a <= n.b)))
	f.add(of(128).and(form).and(p.mateIn(index, -1)).and(p.mateIn(index, +1)))
	f.add(of(129).and(form).and(uint32(min(n.place, 3))).and(bit(p.unit(n.last+1).joint == afterGap)).and(bit(p.units[n.first].joint == afterGap)).and(bit(n.fromEnd == 0)))
	first, last := p.units[n.first].word, p.units[n.last].word
	f.add(of(125).and(form).and(uint32(n.b)).and(p.word(first - 1).id))
	p.eachWordAround(first, last, func(side uint32, w *word) {
		f.add(of(126).and(form).and(side).and(w.id))
		f.add(of(127).and(form).and(w.japanese).and(w.class.Fine()))
	})
}

// eachWordAround visits up to four words in letters on each side of the words from first to last, on their line.
func (p *passage) eachWordAround(first, last int, visit func(side uint32, w *word)) {
	for _, side := range [...][2]int{{first - 1, -1}, {last + 1, 1}} {
		for j, taken := side[0], 0; taken < 4 && max(first-j, j-last) < 10 && p.word(j) != &noWord && p.lower[p.units[p.words[j].first].start] != '\n'; j += side[1] {
			if script := p.units[p.words[j].first].script; script != symbol && script != digit {
				visit(uint32(side[1]), &p.words[j])
				taken++
			}
		}
	}
}

// ageFeatures weighs a number from 90 to 110, which is also a pulse, a saturation or a weight.
func (p *passage) ageFeatures(f *featureList, n *number) {
	u := &p.units[n.first]
	before, after, head := p.word(u.word-1), p.word(u.word+1), p.headOf(u.word)
	f.add(of(140).and(bit(n.b == 100)).and(bit(n.b == 90)).and(u.level))
	f.add(of(141).and(before.id))
	f.add(of(142).and(after.id))
	f.add(of(143).and(before.id).and(after.id))
	f.add(of(144).and(after.id).and(p.word(u.word + 2).id))
	f.add(of(145).and(after.id).and(p.word(u.word + 2).class.Medium()))
	f.add(of(146).and(before.id).and(p.word(u.word - 2).tag))
	f.add(of(147).and(head.id))
	f.add(of(148).and(head.japanese).and(head.class.Medium()).and(head.form))
	f.add(of(149).and(p.unit(head.last).term))
	f.add(of(150).and(p.neighbour(u.number-1, -1)).and(p.neighbour(u.number-1, +1)))
	p.eachWordAround(u.word, u.word, func(side uint32, w *word) {
		f.add(of(151).and(side).and(w.id))
		f.add(of(152).and(w.japanese).and(w.class.Medium()))
	})
}
