package surrogate

import (
	"maps"
	"slices"
)

// Clone returns a cast that goes on from c, and leaves c as it is.
func (c *Cast) Clone() *Cast {
	return &Cast{c.seed, memory{slices.Clone(c.list), maps.Clone(c.more)}}
}
