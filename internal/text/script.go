package text

import (
	"strings"
	"unicode"
)

// IsDigit reports whether r is an ASCII digit, as every digit is once folded.
func IsDigit(r rune) bool { return r >= '0' && r <= '9' }

// IsLatin reports whether r is a Latin letter, accented or not.
func IsLatin(r rune) bool {
	return uint32(r|0x20-'a') < 26 || uint32(r-0x80) < 0x2000-0x80 && isAccentedLatin(r)
} //nolint:gosec // Wrapping makes one test of two.

//go:noinline
func isAccentedLatin(r rune) bool { return unicode.Is(unicode.Latin, r) }

// IsHiragana reports whether r is a hiragana.
func IsHiragana(r rune) bool { return r >= 0x3041 && r <= 0x309F }

// IsKatakana reports whether r is a full-width katakana or the long-vowel mark.
func IsKatakana(r rune) bool { return r >= 0x30A1 && r <= 0x30FE && r != '・' }

// IsKana reports whether r is a hiragana or a katakana.
func IsKana(r rune) bool { return IsHiragana(r) || IsKatakana(r) }

// IsKanji reports whether r is a kanji. The geta mark and private-use code
// points count, since they stand for a user-defined kanji, mostly in names.
func IsKanji(r rune) bool {
	if r >= 0x4E00 && r <= 0x9FFF {
		return true
	}
	return r >= 0x3005 && !IsKana(r) && (r == '〓' || unicode.In(r, unicode.Han, unicode.Co))
}

// IsJapanese reports whether r is a kana or a kanji.
func IsJapanese(r rune) bool { return IsKana(r) || IsKanji(r) }

// variantKanji maps old and variant forms, mostly met in names, to the form
// that people type when they cannot find them.
var variantKanji = func() map[rune]rune {
	const pairs = `髙高 﨑崎 嵜崎 碕崎 𠮷吉 邊辺 邉辺 齋斎 齊斉 澤沢 濱浜 濵浜 廣広 國国 圀国 眞真 德徳 惠恵 榮栄
		櫻桜 瀨瀬 瀧滝 嶋島 嶌島 槗橋 桒桑 栁柳 冨富 峯峰 舘館 埜野 曾曽 槇槙 藪薮 籔薮 檜桧 壽寿 實実 淺浅 條条
		萬万 會会 學学 醫医 藥薬 縣県 區区 驛駅 鐵鉄 龜亀 黑黒 澁渋 關関 與与 豐豊 禮礼 彌弥 靜静 淸清 靑青 增増
		橫横 緖緒 寬寛 將将 傳伝 圓円 兒児 內内 吳呉 姬姫 巖巌 戶戸 稻稲 穗穂 繩縄 藏蔵 衞衛 賴頼 鄕郷 鹽塩
		麥麦 龍竜 團団 壯壮 莊荘 惡悪 氣気 晉晋 樂楽 歲歳 步歩 溫温 滿満 聰聡 肅粛 藝芸 譽誉 讓譲 顯顕 鷗鴎 頸頚`
	variants := map[rune]rune{}
	for pair := range strings.FieldsSeq(pairs) {
		forms := []rune(pair)
		variants[forms[0]] = forms[1]
	}
	return variants
}()

const variantFilterSize = 1 << 12

// mayBeVariant spares most kanji a look-up in variantKanji.
var mayBeVariant = func() (may [variantFilterSize]bool) {
	for r := range variantKanji {
		may[r%variantFilterSize] = true
	}
	return may
}()

// ToLower is unicode.ToLower, but quick for ASCII and Japanese.
func ToLower(r rune) rune {
	if r < 0x80 {
		return rune(lowerASCII[r&0x7F])
	}
	return toLowerBeyondASCII(r)
}

var lowerASCII = func() (lower [0x80]byte) {
	for r := range lower {
		lower[r] = byte(unicode.ToLower(rune(r))) //nolint:gosec // ASCII.
	}
	return lower
}()

func toLowerBeyondASCII(r rune) rune {
	if r >= 0x3000 && r <= 0x9FFF {
		return r
	}
	return unicode.ToLower(r)
}

// IsWordy reports whether r is a letter, a digit or a kanji, and so neither space nor punctuation.
func IsWordy(r rune) bool {
	return isCommonJapanese(r) && r != '・' || unicode.IsLetter(r) || unicode.IsDigit(r) || IsKanji(r)
}
