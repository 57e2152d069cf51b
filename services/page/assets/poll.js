// Keeps a view up to date by asking the server again and again.

/** @import { ViewContext } from "./view.js" */

const POLL_INTERVAL_MS = 1000;

/**
 * @param {number} milliseconds
 * @returns {Promise<void>}
 */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Shows what `load` gives, and shows it again whenever it changes, until the view is left.
 * Returns after the first time, and throws if that fails. A later failure goes to the banner.
 * @template Data
 * @param {ViewContext} context
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => void} show
 */
async function showAndPoll(context, load, show) {
  let shownJson = "";
  async function refresh() {
    const data = await load();
    const json = JSON.stringify(data);
    if (json !== shownJson) {
      shownJson = json;
      show(data);
    }
  }

  await refresh();
  // This is not awaited, since it runs for as long as the view is open.
  repeatUntilLeft(context, refresh);
}

/**
 * @param {ViewContext} context
 * @param {() => Promise<void>} refresh
 */
async function repeatUntilLeft(context, refresh) {
  while (true) {
    await sleep(POLL_INTERVAL_MS);
    if (context.signal.aborted) return;
    if (document.hidden) continue;

    try {
      await refresh();
      context.clearError();
    } catch (error) {
      context.showError(error);
    }
  }
}

export { showAndPoll, sleep };
