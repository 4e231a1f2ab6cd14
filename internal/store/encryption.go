package store

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"

	"github.com/ncruces/go-sqlite3/vfs"
	encrypting "github.com/ncruces/go-sqlite3/vfs/adiantum"
	"lukechampine.com/adiantum"
	"lukechampine.com/adiantum/hbsh"

	"nanashi/internal/fault"
)

// A Key encrypts a SQLite workspace, its log, its temporary files and its backups.
// A nil *Key stands for no encryption.
type Key struct {
	fingerprint    string
	pages, backups []byte
	// vfs names a file system of SQLite's that has the key built in, which keeps
	// the key out of every address and statement, and so out of errors.
	vfs string
}

// NewKey derives keys that tell nothing about the tokens that the same key file would give.
func NewKey(secret, fingerprint string) *Key {
	derive := func(purpose string) []byte {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write([]byte("nanashi at rest: " + purpose))
		return mac.Sum(nil)
	}
	k := &Key{fingerprint: fingerprint, pages: derive("pages"), backups: derive("backups"), vfs: "nanashi-" + rand.Text()}
	vfs.Register(k.vfs, encrypting.Wrap(vfs.Find(""), pageCipher(k.pages)))
	return k
}

// pageCipher answers every request for a database's key with itself.
type pageCipher []byte

func (pageCipher) HBSH(key []byte) *hbsh.HBSH { return adiantum.New(key) }

func (c pageCipher) KDF(text string) []byte {
	if text != "" {
		return c
	}
	// A temporary file gets a key of its own.
	key := make([]byte, len(c))
	rand.Read(key)
	return key
}

// parameters are for a database's address. A plain one names its file system too, or
// the copy of an encrypted database would take over that of its original.
func (k *Key) parameters() string {
	if k == nil {
		return "vfs=os"
	}
	return "vfs=" + k.vfs + "&textkey=built-in"
}

// newChecksum finds damage, and with a key also forgery, which the pages' cipher does not.
func (k *Key) newChecksum() hash.Hash {
	if k == nil {
		return sha256.New()
	}
	return hmac.New(sha256.New, k.backups)
}

// cipherBlock is the unit in which files are encrypted, with its offset as the tweak.
const cipherBlock = 4096

// opens reports whether a file's first block is that of a database or a write-ahead log.
func (k *Key) opens(block []byte) bool {
	if k != nil {
		if len(block) < cipherBlock {
			return false
		}
		block = adiantum.New(k.pages).Decrypt(bytes.Clone(block), make([]byte, 8))
	}
	const database, log, logVersion = "SQLite format 3\x00", "\x37\x7f\x06", "\x00\x2d\xe2\x18"
	return bytes.HasPrefix(block, []byte(database)) || bytes.HasPrefix(block, []byte(log)) && bytes.HasPrefix(block[min(4, len(block)):], []byte(logVersion))
}

// checkKey must come before SQLite sees the files. With the wrong key it would take the
// write-ahead log for rubbish, and delete the work that a killed server left in it.
func (k *Key) checkKey(path string) error {
	database, err := firstBlock(path)
	if err != nil || len(database) == 0 || k.opens(database) {
		return err
	}
	// The first page may be in the middle of being copied from the log.
	if log, err := firstBlock(path + "-wal"); err != nil || k.opens(log) {
		return err
	}
	var none *Key
	switch {
	case k == nil:
		return fault.New(fault.Invalid, "bad-key.workspace", "it is encrypted, or else damaged: pass its key with --key-file or NANASHI_KEY_FILE")
	case none.opens(database):
		return fault.New(fault.Invalid, "bad-key.workspace", "it is not encrypted: leave out --key-file and NANASHI_KEY_FILE, or encrypt it with backup and restore --new-key-file")
	}
	return fault.New(fault.Invalid, "bad-key.workspace", "the key with the fingerprint %s does not open it: --key-file names another key, or the workspace is damaged", k.fingerprint)
}

// firstBlock is empty for a file that does not exist.
func firstBlock(path string) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // Only read.
	return io.ReadAll(io.LimitReader(file, cipherBlock))
}
