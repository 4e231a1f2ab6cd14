package layout

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const fileSubject = "file:"

// FileSubject returns a subject for the records of one document to share. An ID in its path takes its place.
func FileSubject(content []byte) string {
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%s%x", fileSubject, sum[:8])
}

// IsFileSubject reports whether FileSubject made a subject.
func IsFileSubject(subject string) bool { return strings.HasPrefix(subject, fileSubject) }
