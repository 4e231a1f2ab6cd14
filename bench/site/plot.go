package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// plot draws the mean corrections of each run of ten records, as SVG.
func plot(without, with []int) string {
	const left, right, top, bottom, run = 50.0, 620.0, 40.0, 270.0, 10
	means := func(counts []int) (means []float64) {
		for part := range slices.Chunk(counts, run) {
			means = append(means, float64(sum(part))/float64(len(part)))
		}
		return means
	}
	highest := math.Ceil(slices.Max(slices.Concat(means(without), means(with), []float64{1})))
	x := func(reviewed int) float64 { return left + (right-left)*float64(reviewed)/float64(len(with)) }
	y := func(mean float64) float64 { return bottom - (bottom-top)*mean/highest }

	var svg strings.Builder
	add := func(format string, values ...any) { fmt.Fprintf(&svg, format+"\n", values...) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 320" font-family="sans-serif" font-size="13" fill="#333">`)
	add(`<rect width="640" height="320" fill="#fff"/><text x="20" y="22">Corrections per record</text>`)
	for mean := 0.0; mean <= highest; mean++ {
		add(`<path d="M%g %.1fH%g" stroke="#e3e3e3"/><text x="%g" y="%.1f" text-anchor="end">%g</text>`, left, y(mean), right, left-8, y(mean)+4, mean)
	}
	for reviewed := 0; reviewed <= len(with); reviewed += trainEvery {
		add(`<text x="%.1f" y="%g" text-anchor="middle">%d</text>`, x(reviewed), bottom+18, reviewed)
	}
	add(`<text x="%g" y="%g" text-anchor="middle">Records reviewed</text>`, (left+right)/2, bottom+40)
	for i, line := range []struct {
		name, stroke string
		counts       []int
	}{
		{"without learning", `stroke="#888" stroke-dasharray="6 4"`, without},
		{"with learning", `stroke="#1762b8"`, with},
	} {
		var points []string
		for j, mean := range means(line.counts) {
			points = append(points, fmt.Sprintf("%.1f,%.1f", x(j*run+run/2), y(mean)))
		}
		add(`<polyline points="%s" fill="none" stroke-width="2" %s/>`, strings.Join(points, " "), line.stroke)
		add(`<path d="M%d 18h28" stroke-width="2" %s/><text x="%d" y="22">%s</text>`, 330+160*i, line.stroke, 364+160*i, line.name)
	}
	add(`</svg>`)
	return svg.String()
}
