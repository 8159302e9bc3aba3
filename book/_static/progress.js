// The page "Your progress": the state of each exercise, beside its name.
{
  const WORDS = {
    untouched: "",
    started: "started",
    passed: "✓ passed",
    replaced: "an earlier answer passed, but the download no longer has it",
    unchecked: "run it again, as the code above it has changed",
  };

  function show() {
    const total = document.querySelector("#exercises-passed");
    if (!total) return;
    const states = [];
    for (const script of document.querySelectorAll("script.live-cells")) {
      const work = ctsl.work(script);
      for (const cell of work.cells.filter(({ exercise }) => exercise)) {
        const mark = document.querySelector(`[data-exercise="${cell.exercise}"]`);
        states.push(work.state(cell));
        mark.textContent = WORDS[states.at(-1)];
      }
    }
    const passed = states.filter((state) => state === "passed").length;
    total.textContent = `You have passed ${passed} of these ${states.length} exercises.`;
  }

  addEventListener("pageshow", show);
  addEventListener("storage", show);
}
