"use strict";
// Turns a chosen or dropped file into a report. Only the latest file's report is ever shown.

/** `readOptions(signal)` gives the form's options. Returns what to call when those change. */
function fileField(readOptions) {
  const renew = latestOnly();
  const select = byId("text-field");
  let file = null;

  /** Takes away the last report, and stops any on its way. */
  function reset(status, { button, isFailure = false } = {}) {
    URL.revokeObjectURL(byId("download").href);
    byId("download").removeAttribute("href");
    // A new frame, since a new `src` would leave the old report for Back to return to.
    const frame = Object.assign(byId("result").cloneNode(), { hidden: true });
    frame.removeAttribute("src");
    byId("result").replaceWith(frame);
    byId("download").hidden = true;
    for (const id of ["cancel", "again"]) byId(id).hidden = id !== button;
    byId("notes").replaceChildren();
    byId("status").textContent = status;
    byId("status").classList.toggle("failed", isFailure);
    return renew();
  }

  function offerColumns(columns, isNeeded) {
    if (select.options.length) return;
    const option = ([name, sample]) => new Option(sample ? `${name}: ${sample}` : name, name);
    select.append(new Option(isNeeded ? "choose one" : "as jorl detects it", ""), ...columns.map(option));
    byId("columns").hidden = columns.length < (isNeeded ? 1 : 2);
  }

  async function fault() {
    if (/^(image|audio)\//.test(file.type)) {
      const what = file.type.startsWith("image") ? "an image" : "a recording";
      return `${file.name} is ${what}, not a file of posts. Give CSV, JSON, Excel or text.`;
    }
    if (file.size > Number(byId("file").dataset.mostBytes)) {
      return `${file.name} is over 1 GB, the most that this page takes. “jorl link” takes any size.`;
    }
    const start = await (file.size ? file.slice(0, 1) : file).arrayBuffer().catch(() => null);
    if (!start) return `${file.name} cannot be read: it is a folder, or it has changed. Choose the file again.`;
    return file.size ? null : `${file.name} is empty.`;
  }

  async function link() {
    const signal = reset(`Linking ${file.name}…`, { button: "cancel" });
    byId("drop").scrollIntoView({ block: "nearest" });
    setTimeout(() => {
      if (!signal.aborted) byId("status").append(" A large file takes a while. For a small one, see that “jorl serve” is running.");
    }, SLOW_MS);
    try {
      const problem = await fault();
      signal.throwIfAborted();
      if (problem) return reset(problem, { isFailure: true });
      const { near, within, language, locate } = await readOptions(signal);
      const query = new URLSearchParams({
        name: file.name, text_field: select.value, near: near ?? "", within: within.join(";"), language: language ?? "", locate,
      });
      const reply = await send(`report?${query}`, signal, file);
      const page = await reply.blob().catch(() => Promise.reject(new Error(STOPPED)));
      signal.throwIfAborted();
      show(page, JSON.parse(reply.headers.get("Jorl-Summary")));
    } catch (error) {
      if (signal.aborted) return;
      reset(error.message, { isFailure: true, button: error.columns ? null : "again" });
      if (error.columns) offerColumns(error.columns, error.needs_column);
      byId("drop").scrollIntoView({ block: "nearest" });
    }
  }

  function show(page, { posts, skipped, notes, columns }) {
    const left = skipped ? ` ${counted(skipped, "record")} ${skipped === 1 ? "was" : "were"} skipped.` : "";
    if (posts) reset(`Linked ${counted(posts, "post")} of ${file.name}.${left}`);
    else reset(`${file.name} holds no posts.${left}`, { isFailure: true });
    byId("notes").append(...notes.map((note) => element("li", {}, note)));
    offerColumns(columns, false);
    if (!posts) return;
    byId("download").hidden = byId("result").hidden = false;
    byId("download").href = byId("result").src = URL.createObjectURL(page);
    byId("drop").scrollIntoView();
  }

  function take(files, hasFolder) {
    select.replaceChildren();
    byId("columns").hidden = true;
    file = files.length === 1 && !hasFolder ? files[0] : null;
    if (file) return link();
    const problem = files.length > 1
      ? `That is ${files.length} files. Give one at a time, or put them in one .zip.`
      : `${files[0].name} is a folder. Give one file from it, or the folder as a .zip.`;
    reset(problem, { isFailure: true });
    byId("drop").scrollIntoView({ block: "nearest" });
  }

  byId("file").addEventListener("change", ({ target }) => {
    const files = [...target.files];
    target.value = ""; // or choosing the same file again, once corrected, would be no change
    if (files.length) take(files, false);
  });
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const { files, items } = event.dataTransfer;
    if (!files.length) return;
    event.preventDefault();
    take([...files], [...items].some((item) => item.webkitGetAsEntry()?.isDirectory));
  });
  select.addEventListener("change", link);
  byId("again").addEventListener("click", () => {
    link();
    byId("cancel").focus();
  });
  byId("cancel").addEventListener("click", () => {
    reset(`${file.name} was not linked.`, { button: "again" });
    byId("again").focus();
  });
  return () => file && reset(`The options have changed since ${file.name} was given.`, { button: "again" });
}
