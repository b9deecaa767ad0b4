// Keeps what the reader has chosen in the address, so that a reload, Back or a
// copied link shows the same thing. An address is #SECTION[/KEY][?SETTINGS].
// The scroll position is kept beside it, in the history entry.

/** Browsers refuse to change the history much more often than this. */
const AddressIntervalMs = 150;

const address = {
  section : "",
  key : "",
  settings : new URLSearchParams(),
  /** The part before the settings, as it was written. */
  path : "",
  timer : null,
  isStale : false,

  read() {
    clearTimeout(this.timer);
    this.timer = null;
    this.isStale = false;
    const [, path, section, key = "", settings] =
        location.hash.match(/^(([^/?]*)(?:\/([^?]*))?)\??(.*)$/s);
    // Unlike decodeURIComponent, this takes a key that is not UTF-8.
    const decoded = new URLSearchParams(
        `key=${key.replace(/[+&]/g, encodeURIComponent)}`);
    Object.assign(this, {
      path,
      section,
      key : decoded.get("key"),
      settings : new URLSearchParams(settings)
    });
  },

  /** Writes the address now or, if it has just been written, soon. */
  save() {
    this.isStale = true;
    if (this.timer)
      return;
    this.flush();
    this.timer = setTimeout(() => {
      this.timer = null;
      if (this.isStale)
        this.save();
    }, AddressIntervalMs);
  },

  flush() {
    if (!this.isStale)
      return;
    this.isStale = false;
    const settings = String(this.settings);
    history.replaceState(
        {scrollY}, "", (this.path || "#overview") + (settings && `?${settings}`));
  }
};

/** The settings of one block, which are named after its title. */
class Settings {
  constructor(block) {
    this.name = block.title?.toLowerCase().replace(/\W+/g, "-").slice(0, 40) ?? "q";
    // A block that has left the page must not write to the next page's address.
    this.all = address.settings;
  }

  #nameOf(aspect) { return aspect ? `${this.name}.${aspect}` : this.name; }

  /** Without an aspect, it is the block's search. */
  get(aspect) { return this.all.get(this.#nameOf(aspect)) ?? ""; }

  set(aspect, value) {
    if (value === "")
      this.all.delete(this.#nameOf(aspect));
    else
      this.all.set(this.#nameOf(aspect), value);
    if (this.isCurrent)
      address.save();
  }

  get isCurrent() { return this.all === address.settings; }
}

/** A search box cannot hold a line break, so a space stands for one. */
const onOneLine = text => text.replace(/[\r\n]/g, " ");

/** A search box whose text is kept in the address. */
function drawSearch(settings, placeholder, onChange) {
  const box = element("input", {
    type : "search",
    placeholder,
    "aria-label" : placeholder,
    input : () => {
      settings.set("", box.value);
      onChange(box.value);
    }
  });
  box.value = onOneLine(settings.get());
  return box;
}
