const KEY = "millrace.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  const chosen = localStorage.getItem(KEY);
  return chosen === null ? systemIsDark.matches : chosen === "dark";
}

/** Choosing what the system has means following the system again. */
export function toggleTheme() {
  if (isDark() === systemIsDark.matches) {
    localStorage.setItem(KEY, isDark() ? "light" : "dark");
  } else {
    localStorage.removeItem(KEY);
  }
  applyTheme();
}

export function applyTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  dispatchEvent(new Event("themechange"));
}

systemIsDark.addEventListener("change", applyTheme);
