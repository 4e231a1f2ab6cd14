package pattern

import "nanashi/internal/text"

// units make the number before them a quantity.
var units = newWords(`% ‰ ° × x10 mg g kg mcg ug μg ng pg gm grams ml l dl cc μl ul fl mm cm km μm nm mmhg cmh2o torr kpa
	meq mmol μmol umol mol mosm iu miu u units unit kcal cal kj gy cgy mbq msv hz khz bpm rpm ppm ms msec sec secs seconds
	min mins minutes hr hrs hour hours days wk wks week weeks mos months yrs years lb lbs oz ft feet inch inches miles mph
	tab tabs tablet tablets cap caps capsule capsules pill pills tsp tbsp teaspoon cup cups pack packs ppd puffs drops amp vial
	dose doses bottles times steps cells copies cfu bp kb kda points pts people patients cases subjects participants
	dollars usd yen jpy eur gbp euros pounds million billion percent degrees deg
	/μl /ul /l /dl /ml /mm /min /hr /h /day /d /kg /hpf /m2 /mcl /cumm /日 /分 /時 /回 /週 /月
	錠 包 袋 本 枚 個 回 件 例 名 人 点 円 万 億 千円 歩 単位 倍 割 度 量 杯 滴 粒 台 食 箱 冊 通 匹 頭 世帯 床 票 部 社 語 字 文字
	秒 分 時間 日間 日分 日目 週 か月 ヶ月 ヵ月 カ月 ケ月 年間 歳 才 周 横指 拍 指 椎 肋間 以上 以下 未満 程度 前後 くらい ぐらい ほど
	カプセル アンプル バイアル キロ グラム ミリ メートル センチ トン リットル ドル ユーロ ポイント コピー クール コース サイクル セット パック ページ`)

// notUnits begin like a unit, and are what follows a date or a number in a note.
var notUnits = newWords(`本人 本日 本院 本籍 本剤 本部 本店 本社 包交 包帯 回診 回答 回収 回復 個室 個人 個別 人工 人間ドック 点滴 点眼 点検 名義 名前
	歩行 割創 台風 台帳 台男 台女 食事 食欲 食道 食後 食前 通院 通所 通知 通報 通夜 通話 頭部 頭痛 床上 部分 部屋 部長 社員 社会 分娩 分割 週末 周術期
	指導 指示 指定 椎体 拍動 件名 例会 cc: l) u/s`)

// unitAfter reports whether the number that ends at i is a quantity.
func (s *scan) unitAfter(i int) bool {
	if s.at(i) == ' ' {
		i++
		// Japanese sets no space before a counter, and a capital alone is a side or an initial.
		if end := units.end(s, i); end == i+1 && (text.IsKanji(s.at(i)) && text.IsJapanese(s.at(end)) || isUpper(s.at(i))) {
			return false
		}
	}
	end := units.end(s, i)
	return end > i && notUnits.end(s, i) < end
}

// quantities are what large numbers and ranges measure.
var quantities = newWords(`$ ¥ £ € ± < ≦ ≧ ≤ ≥ × wbc rbc plt plts platelet platelets count anc neut ck cpk ldh ld alp ast alt amy lipase amylase
	bnp probnp afp cea ca19-9 ca125 psa hcg bhcg pivka pivka-ii sil-2r kl-6 igg iga igm ige ferritin troponin d-dimer fdp rna dna load vl titer titre
	bp hr rr bs bg glucose range normal total cost price amount balance fee salary population n in out i/o usd jpy about approx approximately between
	白血球 赤血球 血小板 好中球 フェリチン 血圧 血糖 脈拍 尿量 輸液 量 値 数 額 費 料 金 計 約 基準 範囲 価格 単価 残高 年収 月収 人口 体重 歩数`)

// isQuantity reports whether the words around a number say that it measures something.
func (s *scan) isQuantity(start, end int) bool {
	return s.unitAfter(end) || quantities.precedes(s, start)
}
