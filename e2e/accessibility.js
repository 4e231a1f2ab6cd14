// What accessibility_test.go runs in the page, after axe-core.
(() => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility({ visibilityProperty: true }));
  const opening = (e) => e.outerHTML.slice(0, e.outerHTML.indexOf(">") + 1);

  let requests = 0;
  const send = fetch;
  globalThis.fetch = async (...request) => {
    requests++;
    try {
      const response = await send(...request);
      await response.clone().arrayBuffer();
      return response;
    } finally {
      requests--;
    }
  };
  /** Waits until the page has drawn the answers to all its requests. */
  async function rest() {
    for (let quiet = 0; quiet < 3; await frame()) quiet = requests || all(".loading-state").length ? 0 : quiet + 1;
  }

  /** Controls that Tab passes over and that show no shortcut, and whatever else takes a click. Preact keeps listeners in l. */
  function mouseOnly() {
    const controls = "a[href], button, input, select, textarea, summary";
    const reachable = (e) => e.tabIndex >= 0 || e.querySelector("kbd") || e.matches("[role=tab]") || hasTwin(e);
    const hasTwin = (e) => e.href && [...document.links].some((other) => other.href === e.href && other.tabIndex >= 0);
    const takesClicks = (e) => Object.entries(e.l ?? {}).some(([event, listener]) => listener && /^(dbl)?click/i.test(event));
    // The review screen's own tests reach each mark by its keys.
    return all("body *")
      .filter((e) => !e.closest(".review-text, .pdf-pages") && (e.matches(controls) ? !reachable(e) : takesClicks(e) && !reachable(e) && !e.querySelector(controls)))
      .map((e) => `not reachable by keyboard: ${opening(e)}`);
  }

  async function faults(part = document) {
    await rest();
    await Promise.allSettled(document.getAnimations().filter((a) => a.effect.getTiming().iterations !== Infinity).map((a) => a.finished));
    const { violations } = await axe.run(part, { preload: false, resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    return [...serious.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 160)}\n${node.failureSummary}`)), ...mouseOnly()];
  }

  const pressed = new Set();
  /** Presses the page's next kind of button. Returns false when none is left. */
  async function pressNext(page) {
    const kind = (e) => `${page} ${e.name || e.textContent}`;
    // A submit button has its own form's tests, and a file chooser is the system's.
    const button = all("main :is(button, summary):not(:disabled)").find((e) => !pressed.has(kind(e)) && !e.form && !e.nextElementSibling?.matches("[type=file]") && !e.closest(".review-labels"));
    if (!button) return false;
    pressed.add(kind(button));
    button.click();
    await rest();
    return true;
  }

  const links = () => all('a[href^="#/"]').map((a) => a.getAttribute("href").slice(1));
  globalThis.audit = { rest, faults, pressNext, links };
  return true;
})();
