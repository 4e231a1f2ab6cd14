package pattern

import "nanashi/internal/text"

var (
	prefectures     = list("prefectures")
	kanaPlaces      = list("kana-places")
	addressCaptions = list("address-captions")
	addressLeads    = list("address-leads")
	notPlaces       = list("not-places")
	buildings       = list("buildings")

	blockNumber = func() string {
		n := `(?:\d{1,5}|[〇一二三四五六七八九十百千]{1,6})`
		return `(?:` + n + `(?:条|線)(?:通り?)?[東西南北]?)?(?:` + n + `(?:丁目|丁|番町|地割)(?: ?\d{1,4}|` + n + `(?:番地?|[のノ-]` + n + `))?|` + n + `)` +
			`(?:(?:番地[の ]?|番の?|[-のノー])` + n + `){0,4}(?:番地|番|号室|号|組)?(?:-?[a-z]?\d{1,4}(?:号室|号)?)?`
	}()
	block      = anchored(blockNumber)
	blockMarks = list("block-marks")
	roomNumber = anchored(`(?:[a-z\d]{1,3}(?:号?[棟館]|番[館街]) ?)?(?:[a-z]-?)?\d{1,4}(?:-[a-z\d]{1,4}){0,3}(?:号室|号棟|号|階|f\b|室)?(?: ?\d{3,4}(?:号室|号)?)?|[a-z]棟`)
)

func isPlaceRune(r rune) bool { return text.IsKanji(r) || text.IsKatakana(r) }

// japaneseAddress reads the address whose block number begins at i.
func (s *scan) japaneseAddress(i int) {
	nameEnd := i
	if s.at(i-1) == ' ' {
		nameEnd--
	}
	_, first := s.number(i)
	marked := blockMarks.end(s, first) > first
	if !text.IsJapanese(s.at(nameEnd-1)) && !marked || !text.IsDigit(s.at(i)) && !marked && !s.is(first, "番条-のノ") {
		return
	}
	start := s.placeStart(nameEnd)
	levels := s.levels(start, nameEnd)
	caption := start < nameEnd && (addressCaptions.precedes(s, start) || s.follows(postcodeRule, start))
	if levels == 0 && !marked && !caption && s.at(first) != '条' {
		// 西新宿2-8-1 has the shape of 内服1-1-1.
		if nameEnd == i && start < i-1 && s.at(first) == '-' && s.continued(s.skip(first+1, text.IsDigit), "-") && first-i == 1 {
			s.add(addressRule, start, s.match(block, i), doubtful)
		}
		return
	}
	end := s.match(block, i)
	marked = blockMarks.within(s, i, end)
	if s.is(end, "年月日時") && end == first || s.continued(end, "./:,") || !marked && (s.unitAfter(end) || notPlaces.within(s, start, nameEnd) && levels < 2 && !caption || s.at(nameEnd-1) == '第') {
		return
	}
	switch compound := s.count(first, end, isAnyDigit) > 0; {
	case s.idCaption(i) == strongCaption || s.hasCaption(phoneCaptions, i) && levels == 0 || s.at(i) == '0':
	case marked && start < nameEnd, compound && (levels > 0 || caption):
		s.add(addressRule, start, s.overBuilding(end), certain)
	case marked:
		s.add(addressRule, i, s.overBuilding(end), plausible)
	case levels == 0 || !text.IsDigit(s.at(i)) || isLetter(s.at(end)) || text.IsKanji(s.at(end)) && !s.is(end, "在宅方"):
	case nameEnd == i && (levels > 1 || caption || !s.is(i-1, "市区県郡")):
		s.add(addressRule, start, s.overBuilding(end), plausible)
	}
}

// levels counts the prefectures, cities, wards and towns in a stretch.
func (s *scan) levels(start, end int) int {
	levels := 0
	for i := start + 1; i < end; i++ {
		if s.is(i, "県市区郡町") || s.at(i) == '字' && (levels > 0 || s.at(i-1) == '大') || s.at(i) == '村' && (levels > 0 || i+1 < end && i > start+1) || prefectures.start(s, i+1) <= i ||
			s.at(i+1) == ' ' && (s.at(i) == 'シ' || s.slice(i-1, i+1) == "ケン") {
			levels++
		}
	}
	if levels == 0 && end-start > 2 && (s.slice(end-2, end) == "団地" || s.at(end-1) == '丘') {
		return 1
	}
	return levels
}

// placeStart returns where the place name that ends at i begins.
func (s *scan) placeStart(end int) int {
	const longest = 40
	i := end
	for end-i < longest {
		if prefecture := prefectures.start(s, i); prefecture < i {
			return prefecture
		}
		if addressLeads.start(s, i) < i {
			break
		}
		kana := s.skipBack(i, 6, text.IsHiragana)
		switch known := kanaPlaces.start(s, i); {
		case isPlaceRune(s.at(i - 1)):
			i--
		case known < i:
			i = known
		case s.at(i-1) == ' ' && i < end && (s.is(i-2, "都道府県市区郡町村シ") || s.slice(i-3, i-1) == "ケン"):
			i--
		case kana == i-1 && s.is(kana, "がの") && s.is(i, "丘谷森杜里台浜崎関原宮内池沢木坂") && text.IsJapanese(s.at(kana-1)),
			s.at(i-1) == 'が' && s.at(i) == '丘', s.at(i-1) == 'り' && s.at(i-2) == '通', s.at(i-1) == 'る' && s.is(i-2, "上下入") && text.IsKanji(s.at(i-3)):
			i--
		case i-kana > 1 && s.is(kana-1, "市区郡町県") && !s.is(kana, "のにでへをはとかよ"):
			i = kana
		default:
			return s.over(i, " ")
		}
	}
	return i
}

// overBuilding steps over the building and room that may follow a block number.
func (s *scan) overBuilding(end int) int {
	const longest = 24
	start := s.over(end, " ")
	if start > end+1 {
		return end
	}
	i := start
	for i-start < longest {
		if s.at(i) == '第' {
			_, i = s.number(i + 1)
		} else if known := kanaPlaces.end(s, i); known > i {
			i = known
		} else if isPlaceRune(s.at(i)) || isLetter(s.at(i)) && (isLetter(s.at(i+1)) || isLetter(s.at(i-1))) || i > start && s.is(i, "・の") && isPlaceRune(s.at(i+1)) && !buildingEnds.precedes(s, i) {
			i++
		} else if kana := s.skip(i, text.IsHiragana); between(kana-i, 2, 5) && buildings.start(s, i) < i && text.IsDigit(s.at(kana)) {
			i = kana
		} else {
			break
		}
	}
	named := buildings.within(s, start, i)
	room := s.over(i, " ")
	roomEnd := s.match(roomNumber, room)
	explicit := s.is(roomEnd-1, "室階号棟F")
	if roomEnd > room && room <= i+1 && !s.continued(roomEnd, "./:-") && !s.is(roomEnd, "年月日時") && (explicit || !s.unitAfter(roomEnd)) &&
		(named || explicit || s.count(start, i, text.IsKatakana) > 2 && room == i && roomEnd-room > 2) && !phoneCaptions.precedes(s, room) {
		return roomEnd
	}
	if !named || s.slice(i-2, i) == "住宅" {
		return end
	}
	if isUpper(s.at(i)) && !isAlnum(s.at(i+1)) {
		i++
	}
	return i
}

var buildingEnds = list("building-ends")

// room reads a building and its room where no address goes before them.
func (s *scan) room(i int) {
	end := s.skip(i, text.IsDigit)
	explicit := s.at(end) == '号' && s.is(end+1, "室棟")
	nameEnd := s.skipBack(s.backOver(i, " -"), 1, isUpper)
	if end-i > 4 || !explicit && (end-i < 3 && !s.is(end, "階-") || !isPlaceRune(s.at(nameEnd-1))) {
		return
	}
	start := s.skipBack(nameEnd, 20, func(r rune) bool { return isPlaceRune(r) || r == '・' })
	roomEnd := s.match(roomNumber, i)
	switch named := dwellings.within(s, start, nameEnd); {
	case named && (explicit || !s.unitAfter(roomEnd) && !s.is(roomEnd, "年.") && dwellings.end(s, start) < nameEnd):
		s.add(addressRule, start, roomEnd, plausible)
	case explicit && s.at(end+1) == '棟' && roomEnd > end+4:
		s.add(addressRule, i, roomEnd, plausible)
	case explicit:
		// On a ward, a room number is no address.
		s.add(addressRule, i, roomEnd, doubtful)
	}
}

var dwellings = list("dwellings")
