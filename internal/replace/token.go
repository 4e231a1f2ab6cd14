package replace

import (
	"crypto/aes"
	"encoding/binary"
	"fmt"
	"math/big"

	"nanashi/internal/record"
)

const (
	// tokenAlphabet has no vowel and no N, so that no part of a token is a word, or a
	// folder that Windows forbids (CON, PRN). It has one letter case, as file systems do.
	tokenAlphabet = "0123456789BCDFGHJKLMPQRSTVWXYZ"
	// linkedLength is the most that HL7 2.5 allows a patient's ID, and SS-MIX2 an order
	// number. It gives 20 × 30^14 tokens, so two of 10^8 are equal once in 2 million keys.
	linkedLength = 15

	// Shuffled tokens have ten digits, which is more than an int32 has numbers.
	shuffledHalf  = 100_000
	shuffleRounds = 10
)

// tokenOperation is numbered, as all are under which an ID in free text gets its column's token.
var tokenOperation = &operation{name: "token", numbered: true, apply: always(keyedToken)}

// keyedToken names the label in English in every record, so that equal identifiers stay equal.
func keyedToken(in input) string {
	keys := keysOf(in.original, in.label)
	of := digestOf(keys[len(keys)-1])
	// A column keeps the token of its own value, by which files are joined.
	if in.who != nil && in.who.Field == nil && in.digest != (digest{}) && !in.scope.people.ByStrings {
		of = in.digest
	}
	return "[" + string(in.label) + "-" + linked(in.key.Secret, of) + "]"
}

// tokenKind is the key's, unless the table needs another.
func (s *Scope) tokenKind() TokenKind {
	switch {
	case s.table.rules[indexOf(record.ID)].operation == tokenOperation:
		return Linked
	case s.table.standard.OneTimeKey():
		return Shuffled
	}
	return s.tokens.Key().Tokens
}

// token returns that of an ID column's value. It has a form of its own, so that it
// never equals the tag of an ID that is numbered within one subject.
func (s *Scope) token(id identity) string {
	prefix, body := "ID", ""
	switch secret := s.tokens.Key().Secret; s.tokenKind() {
	case Linked:
		prefix, body = "", linked(secret, id.digest)
	case Shuffled:
		body = fmt.Sprintf("%010d", shuffled(secret, int64(id.number)))
	default:
		body = fmt.Sprintf("%06d", id.number)
	}
	if id.bare {
		return prefix + body
	}
	return "[ID-" + body + "]"
}

// linked must never change, since it joins new extracts to old ones. It starts with
// a letter, so that no spreadsheet takes it for a number.
func linked(secret string, value digest) string {
	rest, digit := new(big.Int).SetBytes(derive(secret, "token", string(value[:]))), new(big.Int)
	token := make([]byte, linkedLength)
	for i := range token {
		alphabet := tokenAlphabet
		if i == 0 {
			alphabet = alphabet[len("0123456789"):]
		}
		rest.DivMod(rest, big.NewInt(int64(len(alphabet))), digit)
		token[i] = alphabet[digit.Int64()]
	}
	return string(token)
}

// shuffled permutes the numbers of up to ten digits. It is a Feistel network: each
// round can be undone with the secret, so no two numbers have the same result.
func shuffled(secret string, number int64) int64 {
	cipher, _ := aes.NewCipher(derive(secret, "shuffle", ""))               // 32 bytes are a valid key
	left, right := uint64(number/shuffledHalf), uint64(number%shuffledHalf) //nolint:gosec // Numbers are positive.
	var block [aes.BlockSize]byte
	for round := range uint64(shuffleRounds) {
		binary.BigEndian.PutUint64(block[:], round)
		binary.BigEndian.PutUint64(block[8:], right)
		cipher.Encrypt(block[:], block[:])
		left, right = right, (left+binary.BigEndian.Uint64(block[:])%shuffledHalf)%shuffledHalf
	}
	return int64(left*shuffledHalf + right) //nolint:gosec // It has ten digits.
}
