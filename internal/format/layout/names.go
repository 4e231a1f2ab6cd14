package layout

// Names keeps names distinct where replacement has made two of them equal.
type Names map[string]int

// Claim returns the first of variant(1), variant(2), ... whose key is not taken.
func (taken Names) Claim(variant func(n int) (name, key string)) string {
	name, first := variant(1)
	for key := first; ; {
		if taken[key] == 0 {
			taken[key] = 1
			return name
		}
		taken[first]++
		name, key = variant(taken[first])
	}
}
