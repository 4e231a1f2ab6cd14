package nanashi_test

import (
	"context"
	"fmt"
	"log"

	"nanashi"
)

func ExampleEngine_AnonymizeRecords() {
	engine, err := nanashi.New(nanashi.Options{Fast: true})
	if err != nil {
		log.Fatal(err)
	}
	results, err := engine.AnonymizeRecords(context.Background(), []nanashi.Record{
		{Subject: "P1", Text: "光が戻ってきた。", Known: []nanashi.Term{{Term: "薬師 光", Label: nanashi.Name}, {Term: "47120385", Label: nanashi.ID}}},
		{Subject: "P2", Text: "伝票 47120385 と一緒に綴じた。"},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range results {
		fmt.Println(result.Text, result.Replacements[0].Span.Label)
	}
	// Output:
	// [氏名1]が戻ってきた。 NAME
	// 伝票 [ID1] と一緒に綴じた。 ID
}

func ExampleAnonymize() {
	text, err := nanashi.Anonymize("佐藤一さんは山田病院から転院。連絡先は03-1234-5678。")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text)
	// Output: [氏名1]さんは[施設1]から転院。連絡先は[電話1]。
}

func ExampleAnonymize_otherEncoding() {
	_, err := nanashi.Anonymize("\x8e\x52\x93\x63") // 山田 in Shift_JIS
	fmt.Println(err)
	// Output: nanashi: the text is not UTF-8
}

func ExampleDetect() {
	const text = "川崎さんは川崎病の既往あり。"
	spans, err := nanashi.Detect(text)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range spans {
		fmt.Println(string([]rune(text)[s.Start:s.End]), s.Label, s.Protected)
	}
	// Output:
	// 川崎 NAME false
	// 川崎病 DISEASE true
}

func ExampleBuiltInTable() {
	letters, err := nanashi.BuiltInTable("letters")
	if err != nil {
		log.Fatal(err)
	}
	text, err := letters.Anonymize("佐藤一さんは山田病院から転院。連絡先は03-1234-5678。")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text)
	// Output: AさんはB病院から転院。連絡先は03-xxxx-xxxx。
}
