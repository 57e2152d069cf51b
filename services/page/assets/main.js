// Shows the view that the address names, such as `#/games/12/37` or `#/games?player=ada`.

/** @import { ViewContext } from "./view.js" */

import { analysisListView, analysisView } from "./analysis.js";
import { errorNotice, html, requiredElement, setChildren } from "./dom.js";
import { gameView } from "./game.js";
import { homeView } from "./home.js";
import { gamesView, tournamentsView, tournamentView } from "./lists.js";
import { pasteView } from "./paste.js";
import { playView } from "./play.js";
import { playerReviewView } from "./player-review.js";

const container = requiredElement("main");
const banner = html("div", { class: "banner" });
/** Aborting this ends the requests and the listeners of the view that is shown. */
let viewController = new AbortController();

async function navigate() {
  viewController.abort();
  viewController = new AbortController();

  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [section, id, moveAddress] = path.split("/");
  const context = makeContext(viewController.signal, new URLSearchParams(query));

  markCurrentSection(section);
  document.title = "Turnwire";
  setChildren(banner);
  setChildren(container, banner, context.main);
  container.focus({ preventScroll: true });
  scrollTo(0, 0);

  try {
    if (id) {
      await showItem(context, section, id, moveAddress);
    } else {
      await showSection(context, section);
    }
  } catch (error) {
    context.showError(error);
  }
}

/**
 * @param {AbortSignal} signal
 * @param {URLSearchParams} query
 * @returns {ViewContext}
 */
function makeContext(signal, query) {
  return {
    main: html("div"),
    query,
    signal,
    // A view that has been left must not change the banner of the next.
    showError(error) {
      if (!signal.aborted) setChildren(banner, errorNotice(error));
    },
    clearError() {
      if (!signal.aborted) setChildren(banner);
    },
  };
}

/** @param {string} section */
function markCurrentSection(section) {
  for (const link of requiredElement("nav").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
  }
}

/**
 * @param {ViewContext} context
 * @param {string} section
 */
function showSection(context, section) {
  switch (section) {
    case "":
      return homeView(context);
    case "games":
      return gamesView(context);
    case "tournaments":
      return tournamentsView(context);
    case "play":
      return playView(context);
    case "paste":
      return pasteView(context);
    case "analysis":
      return analysisListView(context);
    case "review":
      return playerReviewView(context);
    default:
      throw new Error("There is no such page.");
  }
}

/**
 * Shows one game, one tournament or one analysis board.
 * @param {ViewContext} context
 * @param {string} section
 * @param {string} id
 * @param {string | undefined} moveAddress
 */
function showItem(context, section, id, moveAddress) {
  switch (section) {
    case "games":
      return gameView(context, id, moveAddress);
    case "tournaments":
      return tournamentView(context, id);
    case "analysis":
      return analysisView(context, id);
    default:
      throw new Error("There is no such page.");
  }
}

addEventListener("hashchange", navigate);
navigate();
