package e2e

import (
	"fmt"
	"io"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"nanashi/internal/ingest"
	"nanashi/internal/jobs"
	"nanashi/internal/server"
	"nanashi/internal/store"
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
	if findChromium() == "" {
		b.Skip("Chromium is not installed")
	}
	for name, end := range map[string]string{"lines": "\n", "one-line": "。"} {
		b.Run(name, func(b *testing.B) {
			var long note
			for i := range 1000 {
				long.text += fmt.Sprintf("検体K%04dを提出%sと判断%s", i, strings.Repeat("、経過は良好である", 4), end)
				long.marks += fmt.Sprintf("K%04d/ID ", i)
			}
			link, project := serveNote(b, long)
			shared, err := sharedBrowser()
			stopOn(b, err)
			ctx, closeTab := chromedp.NewContext(shared, chromedp.WithNewBrowserContext())
			defer closeTab()
			stopOn(b, chromedp.Do(ctx, chromedp.EmulateViewport(1366, 768), chromedp.Navigate(link)))
			var draw, edit float64
			for b.Loop() {
				ms, err := chromedp.Run(ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(timeReview, project), chromedp.EvalAwaitPromise))
				stopOn(b, err)
				draw, edit = draw+ms[0], edit+ms[1]
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(draw/float64(b.N), "ms/draw")
			b.ReportMetric(edit/float64(b.N), "ms/edit")
		})
	}
}

// serveNote serves a project of one record, and returns a link that signs in.
func serveNote(b *testing.B, n note) (link string, project int64) {
	ctx := b.Context()
	st, err := store.Create(ctx, filepath.Join(b.TempDir(), "workspace"))
	stopOn(b, err)
	b.Cleanup(func() { stopOn(b, st.Close()) })
	handler := server.New(st, server.Options{})
	runner, err := jobs.Start(ctx, st, handler.Projects, ingest.New(st), 1)
	stopOn(b, err)
	defer runner.Stop()

	created, err := st.CreateProject(ctx, store.Local, "long")
	stopOn(b, err)
	file := ingest.File{Path: "long.txt", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(n.text)), nil }}
	_, err = ingest.New(st).Import(ctx, store.Local, created.ID, []ingest.File{file}, ingest.Settings{})
	stopOn(b, err)
	stopOn(b, runner.Wait(ctx, created.ID, nil))
	_, err = handler.Release.ImportLabels(ctx, store.Local, created.ID, strings.NewReader(n.doccano()), "")
	stopOn(b, err)

	user, err := st.AddUser(ctx, store.Local, "admin", password, true)
	stopOn(b, err)
	secret, err := st.EntryLink(ctx, user.ID)
	stopOn(b, err)
	listening := httptest.NewServer(handler)
	b.Cleanup(listening.Close)
	return listening.URL + "/#/enter/" + secret, created.ID
}

func stopOn(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
