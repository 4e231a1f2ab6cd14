package replace

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"nanashi/internal/fault"
)

// A Key is what tokens, date offsets and surrogates derive from.
type Key struct {
	// Secret is random, and never part of any output.
	Secret string
	// Tokens says how the values of ID columns become tokens.
	Tokens TokenKind
	// Today is the day on which a birth date is judged to tell too high an age.
	Today time.Time
}

// A TokenKind is a way to give each ID a token of its own.
type TokenKind string

// The kinds of token.
const (
	// Numbered tokens count the IDs in input order.
	Numbered TokenKind = "numbered"
	// Linked tokens derive from the secret and the ID, so that other runs with the key agree.
	Linked TokenKind = "linked"
	// Shuffled tokens derive from the secret and the ID's number, and so tell neither the ID nor its order.
	Shuffled TokenKind = "shuffled"
)

// NewKey returns a key that nobody else has.
func NewKey(tokens TokenKind) Key { return Key{Secret: rand.Text(), Tokens: tokens, Today: time.Now()} }

// A key file is one line: keyPrefix, the secret in hexadecimal, a hyphen and the fingerprint.
// The fingerprint is a checksum too: a key with a slip in it would give other tokens without a word.
const (
	keyPrefix    = "nanashi-key-1-"
	secretDigits = 64
	// MaxKeyFile is the size in bytes above which a file is no key.
	MaxKeyFile = 1024
)

// The reasons why ParseKey refuses a file. None quotes it.
var (
	ErrNoKey      = fault.Errorf("not-a-key", "not a key file: make one with `nanashi key new FILE`, and keep it as UTF-8 text")
	ErrKeyVersion = fault.Errorf("newer-key", "the key file is from a newer version of nanashi")
	ErrKeyDamaged = fault.Errorf("damaged-key", "the key file is damaged: use an unchanged copy")
)

// NewKeyFile returns the content of a key file that nobody else has.
func NewKeyFile() []byte {
	secret := make([]byte, secretDigits/2)
	rand.Read(secret)
	key := Key{Secret: hex.EncodeToString(secret)}
	return []byte(keyPrefix + key.Secret + "-" + key.Fingerprint() + "\n")
}

// ParseKey reads a key file, whose tokens are Linked. It allows a byte order mark and blank space around the line.
func ParseKey(data []byte) (Key, error) {
	line := strings.ToLower(strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF")))
	if len(data) > MaxKeyFile || !strings.HasPrefix(line, "nanashi-key-") {
		return Key{}, ErrNoKey
	}
	rest, known := strings.CutPrefix(line, keyPrefix)
	if !known {
		return Key{}, ErrKeyVersion
	}
	secret, fingerprint, _ := strings.Cut(rest, "-")
	key := Key{Secret: secret, Tokens: Linked, Today: time.Now()}
	if len(secret) != secretDigits || fingerprint != key.Fingerprint() {
		return Key{}, ErrKeyDamaged
	}
	return key, nil
}

// Fingerprint tells keys apart. It says nothing about the secret, so it may be published.
func (k Key) Fingerprint() string { return hex.EncodeToString(derive(k.Secret, "fingerprint", "")[:8]) }

// derive returns 32 bytes that depend on the secret, the purpose and the message.
// Each purpose has a key of its own, so no record, whatever it holds, makes one use give away another.
func derive(secret, purpose, message string) []byte {
	mac := hmac.New(sha256.New, []byte("nanashi\x00"+purpose+"\x00"+secret))
	mac.Write([]byte(message))
	return mac.Sum(nil)
}
