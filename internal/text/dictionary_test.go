package text

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/ikawaha/kagome-dict/dict"
	"github.com/ikawaha/kagome-dict/ipa"
)

func TestDictionaryFileIsKagomes(t *testing.T) {
	want, wantGrammar := *ipa.Dict(), grammarOf(ipa.Dict().POSTable)
	for id, levels := range want.POSTable.POSs {
		for i, level := range levels {
			if wantGrammar.Parts[wantGrammar.PartOf[id]][i] != want.POSTable.NameList[level] {
				t.Fatalf("word %d has another part of speech", id)
			}
		}
	}
	want.Contents, want.POSTable = nil, dict.POSTable{}
	want.SetInfo(nil)
	if *update {
		writeDictionary(t, want, wantGrammar)
	} else if got, gotGrammar := readDictionary(dictionaryFile); !reflect.DeepEqual(*got, want) || !reflect.DeepEqual(gotGrammar, wantGrammar) {
		t.Error("dictionary.bin is stale: run go generate ./internal/text")
	}
}

func writeDictionary(t *testing.T, words dict.Dict, g grammar) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var shared []homographs
	for _, first := range slices.Sorted(maps.Keys(words.Index.Dup)) {
		shared = append(shared, homographs{first, words.Index.Dup[first]})
	}
	var file bytes.Buffer
	// The widest numbers come first, so that all stay aligned.
	for _, section := range []any{words.Index.Da, shared, words.Morphs, words.Connection.Vec} {
		check(binary.Write(&file, binary.LittleEndian, uint32(binary.Size(section))))
		check(binary.Write(&file, binary.LittleEndian, section))
	}
	words.Index, words.Morphs, words.Connection.Vec = dict.IndexTable{}, nil, nil
	rest := gob.NewEncoder(&file)
	check(rest.Encode(words))
	check(rest.Encode(g))
	check(os.WriteFile("dictionary.bin", file.Bytes(), 0o600))
}
