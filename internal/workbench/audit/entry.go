// Package audit is the audit log's format: its hash chains and checkpoints, the
// checks for tampering, and the exported files. The store keeps the entries.
package audit

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// An Entry is one line of the log. Each project's entries form a chain, as do
// those of the workspace itself, whose ProjectID is 0.
type Entry struct {
	ProjectID int64 `json:"projectId"`
	// Seq counts the entries of a chain from 1.
	Seq int64 `json:"seq"`
	// At is in Unix milliseconds.
	At     int64 `json:"at"`
	UserID int64 `json:"userId"`
	// User is empty for the command line, and for a sign-in under an unknown name.
	User     string `json:"user"`
	Action   string `json:"action"`
	RecordID int64  `json:"recordId"`
	Detail   string `json:"detail"`
}

// A Hash is a SHA-256 sum in lower-case hexadecimal. The one before a chain's first entry is empty.
type Hash string

// HashOf spells a stored sum.
func HashOf(sum []byte) Hash { return Hash(hex.EncodeToString(sum)) }

// Sum returns the hash of an entry that follows previous. Stored logs and exported
// files depend on every byte of it, as docs/reference/server.md describes.
func (e *Entry) Sum(previous Hash) []byte {
	message := make([]byte, 0, 256)
	for _, field := range [...]string{"nanashi-audit-1", string(previous), decimal(e.ProjectID), decimal(e.Seq), decimal(e.At),
		decimal(e.UserID), e.User, e.Action, decimal(e.RecordID), e.Detail} {
		message = append(strconv.AppendInt(message, int64(len(field)), 10), ':')
		message = append(append(message, field...), ',')
	}
	sum := sha256.Sum256(message)
	return sum[:]
}

func decimal(n int64) string { return strconv.FormatInt(n, 10) }

// A Link is an entry with its own hash and that of the entry before it.
type Link struct {
	Entry
	Previous Hash `json:"previous"`
	Hash     Hash `json:"hash"`
}

// A Head is the end of a chain.
type Head struct {
	Seq  int64
	Hash Hash
}
