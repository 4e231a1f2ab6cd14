package nanashi_test

import (
	"fmt"
	"log"

	"nanashi"
)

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
