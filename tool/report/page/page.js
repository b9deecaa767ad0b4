// Starts the page: navigation, the theme and the keys that work everywhere.

const main = document.querySelector("main");
const {sections} = report;

function showFailure(error) {
  main.querySelector(".failure")?.remove();
  main.prepend(element("p.failure", {role : "alert"}, error?.message ?? String(error)));
}
addEventListener("error", event => showFailure(event.error ?? event.message));
addEventListener("unhandledrejection", event => showFailure(event.reason));

/** Lost or damaged records may affect any figure, so every page tells of them. */
const drawDamage = () => report.damaged && drawWarning(element(
    "a", {href : sections[0].address}, "The log is incomplete or damaged, so any figure may be too low."));

/** Gives the page's title and its nodes. */
async function drawPage(section) {
  if (address.section === "#find")
    return drawFindPage(address.settings.get("q") ?? "");
  if (address.section === "#jobs" && parseId(address.key))
    return drawJobPage(address.key);
  // #SECTION/TEXT is short for #SECTION?q=TEXT.
  if (address.key) {
    address.settings.set("q", address.key);
    address.path = address.section;
  }
  return [ section.title, await drawBlocks(section.blocks, {scope : []}) ];
}

async function showPage() {
  address.read();
  const {settings} = address;
  const scrolledTo = history.state?.scrollY ?? 0;
  const section = sections.find(each => each.address === address.section);
  const shown = section ?? (address.section === "#find" ? null : sections[0]);
  for (const each of sections)
    each.link.setAttribute("aria-current", each === shown ? "page" : "false");
  findBox.value = shown ? "" : settings.get("q");
  // Until the new page is drawn, the old one's position must not be saved.
  isDrawing = true;
  const [title, nodes] = await drawPage(shown).catch(error => {
    main.replaceChildren();
    throw error;
  });
  if (settings !== address.settings)
    return;
  const heading = element("h2", {tabindex : -1}, title);
  main.replaceChildren(element("section", null, heading, shown !== sections[0] && drawDamage(), nodes));
  document.title = `${heading.textContent} · ${report.title} · tasktrail`;
  if (location.hash)
    heading.focus({preventScroll : true});
  scrollTo(0, scrolledTo);
  isDrawing = false;
}

let isDrawing = true;
history.scrollRestoration = "manual";
addEventListener("scroll", () => isDrawing || address.save());
// Both come before the navigation that they cause.
addEventListener("click", () => address.flush(), true);
addEventListener("beforeunload", () => address.flush());
addEventListener("hashchange", () => whileBusy(showPage()));

/** A browser may deny storage to a file, which then only forgets the theme. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => prefersDark.matches ? "dark" : "light";

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  themeButton.textContent = theme === "dark" ? "Light theme" : "Dark theme";
  document.dispatchEvent(new Event("themechange"));
}

/** Choosing the system's theme goes back to following the system. */
function switchTheme() {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  withStorage(storage => storage.setItem("tasktrail theme", theme === systemTheme() ? "" : theme));
  setTheme(theme);
}

const themeButton = element("button", {click : switchTheme});
const restoreTheme = () =>
    setTheme(withStorage(storage => storage.getItem("tasktrail theme")) || systemTheme());
prefersDark.addEventListener("change", restoreTheme);
restoreTheme();

function goTo(target) {
  address.flush();
  location.hash = target;
}

async function find(text) {
  goTo(await findById(text) ? `#jobs/${text.trim()}`
                            : `#find?q=${encodeURIComponent(text)}`);
}

const findBox = element("input", {
  type : "search",
  placeholder : "Find anything ( f )",
  "aria-label" : "Find a job, task, key or compile",
  keydown : onKeys({Enter : () => findBox.value.trim() && whileBusy(find(findBox.value))})
});

const keys = {
  "/" : () => (main.querySelector(".toolbar:not([hidden]) input:not([hidden])") ?? findBox).select(),
  f : () => findBox.select()
};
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

document.querySelector("header").append(
    element("p.subject", {title : report.title}, report.title), findBox,
    element("nav", {"aria-label" : "Sections"},
            sections.map(section => section.link)),
    themeButton);
whileBusy(showPage());
