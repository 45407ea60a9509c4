// The browser's Back takes one step back within the table, and leaves it only when there is none to take.

const STOP = "within the table"; // the state of a second entry in the history, at the table's own address

/** @param {() => (() => void) | undefined} stepBack Gives the step that there is to take, if any. */
export function catchBack(stepBack) {
  const { href } = location;
  let wasAtStop = history.state === STOP;

  function went() {
    const hasLeftStop = wasAtStop && history.state !== STOP;
    wasAtStop = history.state === STOP;
    if (location.href !== href || !hasLeftStop) return;
    const step = stepBack();
    if (!step) return history.back();
    // Not a new entry, which a browser would skip since no tap made it.
    history.forward();
    step();
  }

  // A moment later, when what the tap opened has been drawn.
  const arm = () =>
    setTimeout(() => {
      if (location.href !== href || history.state === STOP || !stepBack()) return;
      history.pushState(STOP, "");
      wasAtStop = true;
    });

  const listening = new AbortController();
  const { signal } = listening;
  addEventListener("popstate", went, { signal });
  addEventListener("click", arm, { signal });
  return () => listening.abort();
}
