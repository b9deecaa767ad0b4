// Starts the page: navigation, the theme and the keys that work everywhere.
// An address is #SECTION or #SECTION/KEY. A section is drawn when first shown.

const report = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");
const {sections} = report;

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  themeButton.textContent = dark ? "Light theme" : "Dark theme";
  document.dispatchEvent(new Event("themechange"));
}

function showSection() {
  const [address, key] = location.hash.split("/");
  const shown = sections.find(section => section.address === address) ?? sections[0];
  shown.node ??= element("section", null,
                         element("h2", {tabindex : -1}, shown.title),
                         drawBlocks(shown.blocks));
  main.replaceChildren(shown.node);
  for (const section of sections)
    section.link.setAttribute("aria-current",
                              section === shown ? "page" : "false");
  if (location.hash)
    shown.node.firstChild.focus();
  scrollTo(0, 0);
  // Unlike decodeURIComponent, this takes a key that is not UTF-8.
  const detail = new URLSearchParams(`key=${key}`).get("key");
  if (key)
    shown.node.querySelector(".table")?.dispatchEvent(
        new CustomEvent("reveal", {detail}));
}

const themeButton = element("button", {
  click : () => setTheme(document.documentElement.dataset.theme !== "dark")
});
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
setTheme(prefersDark.matches);

const keys = {"/" : () => main.querySelector(".toolbar:not([hidden]) input")?.focus()};
sections.forEach((section, index) => {
  const digit = index < 9 ? String(index + 1) : null;
  section.link =
      element("a", {href : section.address, "aria-keyshortcuts" : digit},
              element("span", null, section.title),
              digit && element("kbd", {"aria-hidden" : true}, digit));
  if (digit)
    keys[digit] = () => section.link.click();
});
document.addEventListener("keydown", event => {
  if (!event.target.matches("input, select"))
    onKeys(keys)(event);
});

document.title = `${report.title} · tasktrail`;
document.querySelector("header").append(
    element("p.subject", {title : report.title}, report.title),
    element("nav", {"aria-label" : "Sections"},
            sections.map(section => section.link)),
    themeButton);
addEventListener("hashchange", showSection);
showSection();
