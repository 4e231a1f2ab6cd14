package kernel

const (
	// MostPlaces is the most places that Attend can let see each other.
	MostPlaces = 128
	// placeStride is no power of two, so that rows do not compete for the same lines of the cache.
	placeStride = MostPlaces + 16
	// queriesAtOnce keeps their shares in the first cache.
	queriesAtOnce = 4 * TileRows
)

// Attention is the working memory of Attend.
type Attention struct {
	keys   [Width * placeStride]float32
	shares [queriesAtOnce * placeStride]float32
	block  block
}

// A block holds the arguments for Combine on several rows of shares. Their count is a multiple of TileRows.
type block struct {
	out, shares, rows                 []float32
	outStride, shareStride, rowStride int
	count, depth                      int
}

// Attend mixes the values of n places, head by head. A row of in has a place's queries, keys and
// values side by side, and a row of out has size elements, Width for each head. Both need
// room for the rows that fill the last tile, and those of out are overwritten.
func (a *Attention) Attend(out, in []float32, size, n int) { a.attend(&best, out, in, size, n) }

func (a *Attention) attend(routines *set, out, in []float32, size, n int) {
	stride, rows := 3*size, RoundUp(n, TileRows)
	_, _ = out[rows*size-1], in[rows*stride-1]
	for head := 0; head < size; head += Width {
		a.turnKeys(in[size+head:], stride, rows)
		for first := 0; first < rows; first += queriesAtOnce {
			count := min(queriesAtOnce, rows-first)
			for at := 0; at < n; at += Width {
				a.block = block{a.shares[at:], in[first*stride+head:], a.keys[at:], placeStride, stride, placeStride, count, Width}
				routines.combineBlock(routines, &a.block)
			}
			routines.softmaxRows(routines, a.shares[:count*placeStride], n)
			a.block = block{out[first*size+head:], a.shares[:], in[2*size+head:], size, placeStride, stride, count, RoundUp(n, 2)}
			routines.combineBlock(routines, &a.block)
		}
	}
}

// turnKeys gives each place a column.
func (a *Attention) turnKeys(keys []float32, stride, rows int) {
	for i := 0; i < rows; i += TileRows {
		row := func(r int) *[Width]float32 { return (*[Width]float32)(keys[(i+r)*stride:]) }
		first, second, third, fourth := row(0), row(1), row(2), row(3)
		for j := range Width {
			column := (*[TileRows]float32)(a.keys[j*placeStride+i:])
			column[0], column[1], column[2], column[3] = first[j], second[j], third[j], fourth[j]
		}
	}
}

func combineRowByRow(routines *set, b *block) {
	for i := range b.count {
		routines.combine((*[Width]float32)(b.out[i*b.outStride:]), b.shares[i*b.shareStride:][:b.depth], b.rows, b.rowStride)
	}
}

// softmaxRowByRow turns the first n scores of each row into shares, and the next into 0.
func softmaxRowByRow(routines *set, x []float32, n int) {
	for at := 0; at < len(x); at += placeStride {
		row := x[at : at+RoundUp(n, 8)]
		for i := n; i < len(row); i++ {
			row[i] = -1e30
		}
		routines.softmax(row)
		x[at+n] = 0
	}
}

// RoundUp returns the first multiple of step from n on.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }
