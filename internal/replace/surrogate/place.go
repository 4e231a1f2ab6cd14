package surrogate

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"nanashi/internal/lang/names"

	"nanashi/internal/lang"
	"nanashi/internal/record"
	"nanashi/internal/text"
)

// placeName invents the name of a place or facility, as write spells it with a
// word. A name and its short form share the word, unless that would make a real name.
func (s *Scene) placeName(k names.Kind, foreign bool, stem string, write func(names.Word) string) string {
	qualifier := uint32(k)
	if foreign {
		qualifier += uint32(kindCount)
	}
	fits := func(w names.Word) bool { return !s.isReal(names.Bare(write(w))) }
	for _, key := range []string{"place " + names.Bare(stem), "place " + names.Bare(stem) + " as " + write(names.Word{Spelling: "X", Reading: "ア"})} {
		at := slotOf(aboutPlace, qualifier, key)
		if chosen, ok := s.trail.nextPick(); ok {
			s.set(at, uint32(chosen))
			s.take(aboutTaken, chosen.word().Keys()[:2])
		}
		if !s.remembers(at) {
			chosen, ok := s.choose(k, foreign, key, func(w names.Word) bool { return fits(w) && suits(w, stem) })
			if !ok {
				break
			}
			s.set(at, uint32(chosen))
		}
		if w := pick(s.value(at)).word(); fits(w) {
			s.trail.note(s.value(at))
			return write(w)
		}
	}
	return ""
}

// tradeWord has the kinds of facility that a letter does not keep, and that an
// invented name needs in order to read as one.
var tradeWord = names.Pattern(`^(?:スーパー|ショートステイ|ケアハウス|ヘルパーステーション|ケアサポート|サ高住|訪看|喫茶|居酒屋)|` +
	`(?:(?:心療|消化器|循環器)?内科|(?:整形|脳神経)?外科|眼科|皮膚科|小児科|産婦人科|耳鼻(?:咽喉)?科|整形|クリ|医大|署|裁判所|` +
	`訪看|居宅|デンタル|スクール|ホーム|ホール|タクシー|スーパー|事務所|リース|ガス|電機|電気|製鋼|化学|食品|鉄道|ファーム|` +
	`支店|工務店|工業|建設|運輸|交通|産業|製作所|寺|神社|教会|学園|学院|会|園|苑|荘|館|局|屋|堂|社|小|中|高|大)$|` +
	`(?i: (?:general|pediatrics|drugs?|foods|farm|ranch|freight|motors|electric|court|memorial|medical|health|dental|elementary|high|academy|manor|house|lodge|inn|group|services|insurance|labs?))$`)

// facility keeps the type word, and where it stands.
func (s *Scene) facility(original, typeWord, whole string) string {
	// In 学校法人 the type word tells of the owner.
	if trade := tradeWord().FindString(original); trade != original && (strings.HasSuffix(trade, typeWord) || strings.HasPrefix(original, typeWord+"法人")) {
		typeWord = trade
	}
	foreign := !strings.ContainsFunc(original, text.IsJapanese)
	stem := strings.Replace(names.Bare(original), names.Bare(typeWord), "", 1)
	if whole != "" {
		stem = strings.Replace(names.Bare(whole), names.Bare(lang.FacilityType(whole)), "", 1)
	}
	return s.placeName(facilities, foreign, cmp.Or(stem, original), func(w names.Word) string {
		switch {
		case foreign:
			return inCaseOf(original, w.Spelling+typeWord)
		case !strings.ContainsFunc(original, func(r rune) bool { return text.IsKanji(r) || text.IsHiragana(r) }):
			return w.Reading + typeWord
		case typeWord != "" && strings.HasPrefix(original, typeWord):
			return typeWord + w.Spelling
		}
		return w.Spelling + typeWord
	})
}

// address keeps the words and punctuation that give an address its shape, and
// replaces every name and number.
func (s *Scene) address(original string) string {
	otherScript := func(r rune) bool {
		return text.IsWordy(r) && !text.IsDigit(r) && names.ScriptOf(string(r)) == names.Unreadable
	}
	if strings.ContainsFunc(original, otherScript) || coordinate().MatchString(original) {
		return ""
	}
	rewrite, failed := englishAddress, false
	if strings.ContainsFunc(original, text.IsJapanese) {
		rewrite = japaneseAddress
	} else if !strings.ContainsFunc(original, text.IsLatin) {
		return s.code(original)
	}
	name := func(k names.Kind, foreign bool, stem string, write func(names.Word) string) string {
		invented := s.placeName(k, foreign, stem, write)
		failed = failed || invented == ""
		return invented
	}
	invented := s.draw(record.Address, names.Bare(original), func(dice *rand.Rand) string { return rewrite(original, dice, name) })
	if failed {
		return ""
	}
	return invented
}

// A namer is placeName for one address, which fails if any of its names does.
type namer func(k names.Kind, foreign bool, stem string, write func(names.Word) string) string

var (
	coordinate     = names.Pattern(`\d\.\d{3}|°`)
	prefectureName = names.Pattern(`^(?:` + lang.AnyOf("prefectures") + `|\p{Han}{2,3}県)`) // Also an invented one.
	// divisions follow each other in this order, though any may be missing.
	divisions = []struct {
		ending  string
		longest int
	}{{"郡", 4}, {"市", 6}, {"区", 4}, {"町", 5}, {"村", 5}}
	japanesePiece = names.Pattern(`[〇一二三四五六七八九十]+(?:丁目|番地の?|番|号|条|$)|[0-9A-Za-z]+(?:丁目|丁|番地|番|号室|号棟|号館|号|階|棟|条|の)*|` +
		`大字|コーポ|メゾン|ハイツ|マンション|アパート|レジデンス|ビル|団地|住宅|(?:駅前|駅|公園|温泉|通り|荘|寮)(?:$|[ 0-9])|[^\p{L}\p{Co}〓]`)
)

func japaneseAddress(rest string, dice *rand.Rand, name namer) string {
	var out strings.Builder
	if prefecture := prefectureName().FindString(rest); prefecture != "" {
		out.WriteString(name(prefectures, false, prefecture, func(w names.Word) string {
			return cmp.Or(prefectureName().FindString(w.Spelling), w.Spelling+"県")
		}))
		rest = rest[len(prefecture):]
	}
	for rest != "" {
		at := japanesePiece().FindStringIndex(rest)
		if at == nil {
			at = []int{len(rest), len(rest)}
		}
		out.WriteString(japaneseNames(rest[:at[0]], name))
		if piece := rest[at[0]:at[1]]; piece == "JR" {
			out.WriteString(piece)
		} else {
			out.WriteString(reshape(piece, dice, true))
		}
		rest = rest[at[1]:]
	}
	return out.String()
}

// japaneseNames replaces a run of names, keeping the 市, 区 and 町 between them.
func japaneseNames(run string, name namer) string {
	var out string
	write := func(original, ending string) {
		out += name(places, false, original, func(w names.Word) string {
			if names.ScriptOf(original) == names.Katakana {
				return w.Reading + ending
			}
			return w.Spelling + ending
		})
	}
	for _, d := range divisions {
		if run == "" {
			break
		}
		_, first := utf8.DecodeRuneInString(run)
		stem, rest, ok := strings.Cut(run[first:], d.ending)
		// 大村 and 田町 alone are names, not a village and a town.
		if stem = run[:first] + stem; ok && utf8.RuneCountInString(stem) <= d.longest && (len(stem) > first || d.ending == "市" || d.ending == "区") {
			write(stem, d.ending)
			run = strings.TrimPrefix(rest, d.ending) // 四日市市
		}
	}
	if run != "" {
		write(run, "")
	}
	return out
}

var (
	englishPiece = names.Pattern(`[\p{L}0-9]+(?:'\p{L}+)?|.|\n`)
	ordinal      = names.Pattern(`(?i)^\d+(st|nd|rd|th)$`)
	streetWords  = names.SetOf("address-words")
	stateCodes   = slices.DeleteFunc(strings.Fields(strings.ToUpper(strings.Join(lang.Words("state-codes"), " "))), func(code string) bool { return code == "DC" })
	// stateNames are those of one word that name no city as well.
	stateNames = slices.DeleteFunc(lang.Words("state-names"), func(name string) bool { return strings.Contains(name, " ") || name == "Washington" })
)

func englishAddress(original string, dice *rand.Rand, name namer) string {
	pieces := englishPiece().FindAllString(original, -1)
	isName := func(i int) bool {
		return i < len(pieces) && names.ScriptOf(pieces[i]) == names.Latin && !strings.ContainsFunc(pieces[i], unicode.IsDigit) &&
			(len(pieces[i]) > 2 || inCaseOf(pieces[i], "Aa") == "Aa") && !streetWords[strings.ToLower(pieces[i])]
	}
	var out strings.Builder
	for i := 0; i < len(pieces); i++ {
		piece := pieces[i]
		isState := func(state string) bool { return i > 0 && inCaseOf(piece, state) == piece }
		afterComma := i > 1 && pieces[i-2] == ","
		switch {
		case slices.ContainsFunc(stateCodes, isState) && (afterComma || !streetWords[strings.ToLower(piece)]):
			out.WriteString(inCaseOf(piece, oneOf(dice, stateCodes)))
		case slices.ContainsFunc(stateNames, isState) && afterComma:
			out.WriteString(inCaseOf(piece, oneOf(dice, stateNames)))
		case streetWords[strings.ToLower(piece)] && len(pieces) > 1:
			out.WriteString(piece)
		case ordinal().MatchString(piece):
			out.WriteString(strconv.Itoa(4+dice.IntN(16)) + inCaseOf(piece, "Th"))
		case isName(i) || len(pieces) == 1 && !strings.ContainsFunc(piece, unicode.IsDigit):
			for ; isName(i+2) && pieces[i+1] == " "; i += 2 {
				piece += pieces[i+2]
			}
			out.WriteString(name(places, true, piece, func(w names.Word) string { return inCaseOf(piece, w.Spelling) }))
		default:
			out.WriteString(reshape(piece, dice, false))
		}
	}
	return out.String()
}
