export const THEME_KEY = "faultline-theme";

/** Runs before the first paint, so that a chosen theme does not flash the system's. */
export const THEME_SCRIPT = `try{const t=localStorage.getItem("${THEME_KEY}");if(t)document.documentElement.dataset.theme=t}catch{}`;
