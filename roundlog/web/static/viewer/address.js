// The moment on show, in the address beside whatever else is there: `blow=ID`, or `entry=N`.

import { copyable, openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";

/** @typedef {{blow?: string | null, entry?: number}} Where */

export function addressKeeper() {
  const fields = () => new URLSearchParams(location.hash.slice(1));
  const replay = fields().get("replay");
  const isHere = () => fields().get("replay") === replay;
  let timer = 0;

  /** @param {Where} where */
  function of({ blow, entry }) {
    const hash = fields();
    hash.delete(blow ? "entry" : "blow");
    hash.set(blow ? "blow" : "entry", String(blow ?? entry));
    return new URL(`#${hash}`, location.href);
  }

  /** Once the playhead rests, since browsers refuse a flood of changes. @param {Where} where @param {() => void} rested */
  function keep(where, rested) {
    clearTimeout(timer);
    const { hash } = location;
    timer = setTimeout(() => {
      if (location.hash !== hash || !isHere()) return; // a link has been followed, and is yet to be read
      history.replaceState(null, "", of(where));
      rested();
    }, 350);
  }

  /** @param {string} title @param {Where} where */
  function share(title, where) {
    const { href, hash, protocol } = of(where);
    openDialog(
      title,
      copyable("Link", href),
      protocol === "file:" && [
        h(
          "p",
          {},
          "This replay is a file, so the link is local: it works only on this device. " +
            "To show someone else, send them the file and have them add this to its address.",
        ),
        copyable("End of the address", hash),
      ],
    );
  }

  /** @returns {Where} */
  const read = () => ({ blow: fields().get("blow"), entry: Number(fields().get("entry")) || undefined });

  return { keep, share, read, isHere };
}
