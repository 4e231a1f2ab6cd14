package nanashi

import (
	"bytes"
	"io"

	"nanashi/internal/pipeline"
	"nanashi/internal/replace"
)

// A Key makes tokens and date offsets the same in every call, and the
// same as those of `nanashi anonymize --key`.
type Key struct {
	// key is a pointer, so that printing a Key shows no secret.
	key *replace.Key
}

// ParseKey reads the content of a file that `nanashi key new` wrote.
func ParseKey(file []byte) (*Key, error) { return ReadKey(bytes.NewReader(file)) }

// ReadKey is ParseKey for an open file.
func ReadKey(file io.Reader) (*Key, error) {
	key, err := pipeline.ReadKey(file)
	if err != nil {
		return nil, err
	}
	return &Key{&key}, nil
}

// Fingerprint tells keys apart, and may be published.
func (k *Key) Fingerprint() string { return k.key.Fingerprint() }
