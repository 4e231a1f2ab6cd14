package audit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"nanashi/internal/fault"
)

// A Checkpoint names one entry and the start of its hash, and so fixes its chain up to there.
type Checkpoint struct {
	Project, Seq int64
	Prefix       string
}

// prefixDigits are 128 bits.
const prefixDigits = 32

// CheckpointAt returns the checkpoint of a chain's end.
func CheckpointAt(project int64, head Head) Checkpoint {
	return Checkpoint{project, head.Seq, string(head.Hash[:min(len(head.Hash), prefixDigits)])}
}

// Checkpoint returns the checkpoint that names the entry.
func (l Link) Checkpoint() Checkpoint { return CheckpointAt(l.ProjectID, Head{l.Seq, l.Hash}) }

func (c Checkpoint) String() string { return fmt.Sprintf("%d-%d-%s", c.Project, c.Seq, c.Prefix) }

var checkpointForm = regexp.MustCompile(`^(\d{1,18})-([1-9]\d{0,17})-([0-9a-f]{32})$`)

// ParseCheckpoint ignores letter case, width and white space.
func ParseCheckpoint(typed string) (c Checkpoint, err error) {
	parts := checkpointForm.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(typed)), "")))
	if parts == nil {
		return c, fault.New(fault.Invalid, "bad-checkpoint", "a checkpoint is two numbers and %d hexadecimal digits, joined by hyphens", prefixDigits)
	}
	c.Project, _ = strconv.ParseInt(parts[1], 10, 64) // 18 digits always fit.
	c.Seq, _ = strconv.ParseInt(parts[2], 10, 64)
	c.Prefix = parts[3]
	return c, nil
}

// CheckpointAction is the action of the entries that are handed out as checkpoints. In the
// workspace's chain they list the end of every other, so that one checkpoint fixes them all.
const CheckpointAction = "checkpoint"

const headKey = "head="

// ListHeads spells the ends of chains, for the end of a checkpoint entry's detail.
func ListHeads(heads []Checkpoint) string {
	var list strings.Builder
	for _, head := range heads {
		list.WriteString(" " + headKey + head.String())
	}
	return list.String()
}

func listedHeads(detail string) (heads []Checkpoint) {
	for word := range strings.FieldsSeq(detail) {
		if typed, found := strings.CutPrefix(word, headKey); found {
			if head, err := ParseCheckpoint(typed); err == nil {
				heads = append(heads, head)
			}
		}
	}
	return heads
}
