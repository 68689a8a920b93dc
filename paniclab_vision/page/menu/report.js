// "Report a mistake": one file that a family can send. They see what is in it first.

import { once, open, telling } from "../core/dialogs.js";
import { $, field, html, showIf, write } from "../core/dom.js";
import { save } from "../core/files.js";
import { onView, state } from "../core/state.js";
import { t } from "../core/words.js";
import { get, getFile } from "../hosts/host.js";

/** @import { ReportView } from "../core/types.js" */

/** What has been saved, so that it is saved once. @type {Set<string>} */
const saved = new Set();

export const openReport = telling(async (/** @type {string} */ roll) => {
  /** @type {[ReportView, Blob, Blob]} */
  const [report, picture, file] = await Promise.all([
    get(`report/${roll}`),
    getFile(`rolls/${roll}/picture`),
    getFile(`report/${roll}/file`),
  ]);
  const key = JSON.stringify([roll, report.contents, state.view?.match?.revision]);
  const showButton = () => {
    field("report-save").disabled = saved.has(key);
    write("report-save", saved.has(key) ? t("Saved") : t("Save the file"));
  };
  URL.revokeObjectURL($("report-picture").getAttribute("src") ?? "");
  $("report-picture").setAttribute("src", URL.createObjectURL(picture));
  $("report-contents").replaceChildren(...report.contents.map((text) => html("li", {}, text)));
  showIf({ "report-how": !report.is_corrected });
  $("report-save").onclick = () =>
    once("report", async () => {
      if (await save(file, `paniclab-report-${roll}.zip`)) saved.add(key);
      showButton();
    });
  showButton();
  open("report");
});

const reportable = () => (state.view?.verdict ? state.view.roll : state.view?.last_call?.roll);

onView(() => showIf({ "report-open": reportable() && !state.isPractising }));
$("report-open").onclick = () => openReport(reportable() ?? "");
