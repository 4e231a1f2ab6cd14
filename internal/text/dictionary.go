package text

import (
	_ "embed"
	"encoding/binary"
	"encoding/gob"
	"strings"
	"unsafe"

	"github.com/ikawaha/kagome-dict/dict"
	"github.com/ikawaha/kagome-dict/ipa"
)

// dictionaryFile is IPADIC without readings and base forms, laid out to be used where it lies.
// Unpacking kagome's own copy would be half of a short command's time.
// Four sections, each a little-endian uint32 length and its bytes, come before the small parts in gob.
//
//go:generate go test -run TestDictionaryFile -update
//go:embed dictionary.bin
var dictionaryFile string

// A grammar has each word's part of speech. It takes the place of kagome's far larger POSTable.
type grammar struct {
	// Parts has the levels of each part of speech, and PartOf an index to it for each word.
	Parts  [][]string
	PartOf []uint8
}

func grammarOf(table dict.POSTable) (g grammar) {
	numbers := map[[ipa.POSHierarchy]dict.POSID]uint8{}
	for _, levels := range table.POSs {
		key := [ipa.POSHierarchy]dict.POSID(levels)
		if _, seen := numbers[key]; !seen {
			numbers[key] = uint8(len(g.Parts))
			var names []string
			for _, level := range levels {
				names = append(names, table.NameList[level])
			}
			g.Parts = append(g.Parts, names)
		}
		g.PartOf = append(g.PartOf, numbers[key])
	}
	return g
}

// homographs says how many more words share the spelling of the word First.
type homographs struct{ First, More int32 }

func readDictionary(file string) (*dict.Dict, grammar) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 { // The file is little-endian.
		words := ipa.DictShrink()
		return words, grammarOf(words.POSTable)
	}
	var words dict.Dict
	var g grammar
	trie := nextSection[struct{ Base, Check int32 }](&file)
	shared := nextSection[homographs](&file)
	morphs, connections := nextSection[dict.Morph](&file), nextSection[int16](&file)
	rest := gob.NewDecoder(strings.NewReader(file))
	for _, part := range []any{&words, &g} {
		if err := rest.Decode(part); err != nil {
			panic(err) // the file is embedded
		}
	}
	words.Morphs, words.Connection.Vec = morphs, connections
	words.Index = dict.IndexTable{Da: trie, Dup: make(map[int32]int32, len(shared))}
	for _, h := range shared {
		words.Index.Dup[h.First] = h.More
	}
	return &words, g
}

// nextSection takes a section off the file, without copying it. It must not be written to.
func nextSection[T any](file *string) []T {
	end := 4 + int(binary.LittleEndian.Uint32([]byte((*file)[:4])))
	section := (*file)[4:end]
	*file = (*file)[end:]
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.StringData(section))), uintptr(len(section))/unsafe.Sizeof(*new(T)))
}
