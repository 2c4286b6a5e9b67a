/** Light or dark: as the device has it, until someone chooses. A TV often has no such setting. */

import { recall, remember } from "./prefs.js";

const darkRules = [...document.styleSheets]
  .flatMap((sheet) => [...sheet.cssRules])
  .filter((rule) => rule instanceof CSSMediaRule)
  .filter((rule) => rule.media.mediaText.includes("prefers-color-scheme"));

function apply() {
  const theme = recall("theme", "");
  if (!theme) return;
  for (const rule of darkRules) rule.media.mediaText = theme === "dark" ? "screen" : "not all";
}

export function switchTheme() {
  const isDark = getComputedStyle(document.documentElement).colorScheme === "dark";
  remember("theme", isDark ? "light" : "dark");
  apply();
}

apply();
