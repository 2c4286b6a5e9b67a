/** /play?id=ID: a game looked back on. */

import { get, link, query } from "../api.js";
import { linkButton } from "../controls.js";
import { el, patch } from "../dom.js";
import { drawLines } from "../play/lines.js";
import { drawScoreSheet } from "../play/score-sheet.js";
import { bgStats, scoreTable, verdict } from "../play/scores.js";
import { histograms } from "../play/sums.js";
import { leadChart } from "../recap/chart.js";
import { drawRecap, saveButton } from "../recap/recap.js";
import { when } from "../shelf/about.js";
import { loadArt } from "../view/art.js";
import { showPage } from "./page.js";

showPage(async () => {
  /** @type {import("../types.js").PlayRecord} */
  const record = await get(`/api/plays/${encodeURIComponent(query.get("id") ?? "0")}`);
  const { title, players, scores, result, chart, history, sheet } = record;
  /** @type {[import("../types.js").Sums[], import("../recap/types.js").Recap | null, void]} */
  const [sums, recap] = await Promise.all([
    get(`/api/plays/${record.id}/sums`),
    result && get(`/api/plays/${record.id}/recap`),
    loadArt(record.game),
  ]);
  const points = chart.map(({ totals }, after) => ({ after, totals, leader: null }));
  const sumsCard = el("section", { class: "card" });
  const showSums = () => patch(sumsCard, histograms(sums, showSums));
  showSums();
  const details = [when(record.started), record.dice_only && "dice only", result && `ended by: ${result.cause}`];
  document.title = `${title} · doubledice`;
  return el(
    "main",
    { class: "page narrow" },
    el("div", null, el("h1", null, title), el("p", { class: "muted" }, details.filter(Boolean).join(" · "))),
    el(
      "section",
      { class: "card result" },
      el("h2", null, result ? verdict(players, result) : "Not finished yet"),
      scoreTable(players, scores, result, recap?.lowest_wins),
      recap ? drawRecap(record.game, players, recap) : leadChart({ unit: "score", points }, false, [640, 210]),
    ),
    recap && el("div", { class: "row" }, saveButton(record, recap), linkButton(link("/standings"), "Standings")),
    sheet.length > 0 && drawScoreSheet(sheet, players),
    sums.length > 0 && sumsCard,
    record.bgstats && bgStats(record),
    el("section", { class: "stack" }, el("h2", null, "What happened"), drawLines(history)),
  );
});
