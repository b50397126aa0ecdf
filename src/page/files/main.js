// The entry point. It maps each view name in a URL to its module.

import { getJson } from "./api.js";
import { find } from "./dom.js";
import { resumeImports } from "./import-queue.js";
import { startRouter } from "./router.js";
import { createHandsView } from "./views/hands.js";
import { handleFileDrops, showImportBanner } from "./views/import-panel.js";
import { createNowView } from "./views/now.js";
import { createPlayerView } from "./views/player.js";
import { createPlayersView } from "./views/players.js";
import { createRejectedHandsView } from "./views/rejected-hands.js";
import { createReplayerView } from "./views/replayer.js";
import { createResultsView } from "./views/results.js";
import { createSettingsView } from "./views/settings.js";
import { createStudyView } from "./views/study/view.js";

startRouter({
  "": { section: "Results", createView: createResultsView },
  now: { section: "Now", createView: createNowView },
  results: { section: "Results", createView: createResultsView },
  rejected: { section: "Results", createView: createRejectedHandsView },
  hands: { section: "Hands", createView: createHandsView },
  hand: { section: "Hands", createView: createReplayerView },
  players: { section: "Players", createView: createPlayersView },
  player: { section: "Players", createView: createPlayerView },
  study: { section: "Study", createView: createStudyView },
  settings: { section: "Settings", createView: createSettingsView },
});
handleFileDrops();
showImportBanner();
resumeImports();

/** @type {{is_practice: boolean} | null} A failure is ignored, since the view reports it too. */
const about = await getJson("about").catch(() => null);
find("#practice", HTMLElement).hidden = !about?.is_practice;
