package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// timeReview opens the review screen and removes ten spans in it. It gives the
// milliseconds from asking for the record to its paint, and from a key to its paint.
const timeReview = `(async project => {
	const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
	const until = async test => { do await painted(); while (!test()) };
	const has = selector => document.querySelector(selector);
	const press = code => document.dispatchEvent(new KeyboardEvent("keydown", {code}));
	const marks = n => document.querySelectorAll("[data-side=original] mark").length === n;
	const timed = async (act, test) => { const start = performance.now(); act(); await until(test); return performance.now() - start };
	const atRest = () => has("[data-save=saved] [data-current=true]");

	await until(() => has(".top-bar"));
	location.hash = "/";
	await until(() => !has(".review"));
	const draw = await timed(() => location.hash = "/p/" + project + "/review", () => marks(1000));
	let edit = 0;
	for (let i = 1; i <= 10; i++) {
		press("ArrowRight");
		await until(atRest);
		edit += await timed(() => press("Delete"), () => marks(1000 - i));
		await until(atRest);
	}
	for (let i = 0; i < 10; i++) document.dispatchEvent(new KeyboardEvent("keydown", {code: "KeyZ", ctrlKey: true}));
	await until(() => marks(1000) && atRest());
	return [draw, edit / 10];
})(%d)`

// BenchmarkReviewLongRecord shows 50,000 characters and 1,000 spans side by side with their output.
func BenchmarkReviewLongRecord(b *testing.B) {
	for name, end := range map[string]string{"lines": "\n", "one-line": "。"} {
		b.Run(name, func(b *testing.B) {
			var long note
			for i := range 1000 {
				long.text += fmt.Sprintf("検体K%04dを提出%sと判断%s", i, strings.Repeat("、経過は良好である", 4), end)
				long.marks += fmt.Sprintf("K%04d/ID ", i)
			}
			s := newScreen(b, long)
			var draw, edit float64
			for b.Loop() {
				ms := eval[[2]float64](s.tab, fmt.Sprintf(timeReview, s.project))
				draw, edit = draw+ms[0], edit+ms[1]
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(draw/float64(b.N), "ms/draw")
			b.ReportMetric(edit/float64(b.N), "ms/edit")
		})
	}
}
