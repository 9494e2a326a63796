/* Dropping files and folders anywhere on the page, and sending them with a progress bar. */
(() => {
  "use strict";
  const { make, button } = Rulebinder;
  const form = document.querySelector("form.adding");
  const [zone, list, actions] = [".drop", ".chosen", ".actions"].map((s) => form.querySelector(s));
  const add = actions.querySelector("button");
  const problem = make("p", { class: "message error", role: "alert", hidden: "" });
  // By the name of each file or folder that was chosen: its files, as [path, file].
  const chosen = new Map();
  let sending = null;

  const sizeOf = (files) => files.reduce((sum, [, file]) => sum + file.size, 0);
  const isHidden = (path) => /(^|\/)\.(?!obsidian(\/|$))/.test(path);

  function sizeText(bytes) {
    return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  }

  function complain(text) {
    problem.textContent = text;
    problem.hidden = !text;
  }

  function choose(files) {
    const wanted = files.filter(([path]) => !isHidden(path));
    const top = (path) => path.split("/")[0];
    for (const [path] of wanted) chosen.set(top(path), []);
    for (const each of wanted) chosen.get(top(each[0])).push(each);
    complain(wanted.length ? "" : "There are no files in that.");
    showChosen();
    add.focus();
  }

  function showChosen() {
    list.hidden = !chosen.size;
    list.replaceChildren(...[...chosen].map(([name, files]) => {
      const size = `${files.length > 1 ? `${files.length} files, ` : ""}${sizeText(sizeOf(files))}`;
      const remove = button("Remove", { class: "link", "aria-label": `Remove ${name}` }, () => {
        if (sending) return;
        chosen.delete(name);
        showChosen();
        add.focus();
      });
      const label = make("span", { dir: "auto" }, name, " ", make("span", { class: "where" }, size));
      return make("li", {}, label, remove);
    }));
  }

  async function filesOf(entry) {
    const path = entry.fullPath.slice(1);
    if (isHidden(path)) return [];
    if (entry.isFile) return [[path, await new Promise((...done) => entry.file(...done))]];
    const reader = entry.createReader();
    const files = [];
    // A folder gives its entries a hundred at a time.
    for (let some; (some = await new Promise((...done) => reader.readEntries(...done))).length;) {
      for (const each of some) files.push(...await filesOf(each));
    }
    return files;
  }

  async function dropped(transfer) {
    // The items must all be asked before the first wait, which empties them.
    const found = [...transfer.items].filter((item) => item.kind === "file").map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesOf(entry) : [[file.name, file]];
    });
    try {
      choose((await Promise.all(found)).flat());
    } catch {
      complain("The browser could not read that. Use “Choose files” instead.");
    }
  }

  function send(files) {
    const data = new FormData(form);
    data.delete("files");
    for (const [path, file] of files) data.append("files", file, path);
    const request = sending = new XMLHttpRequest();
    const bar = make("progress", { "aria-label": "Sending" });
    const step = make("p", {}, "Sending…");
    const cancel = button("Cancel", { class: "button quiet" }, () => request.abort());
    const working = make("div", { class: "working" }, bar, step, cancel);

    function stop(why) {
      sending = null;
      working.remove();
      actions.hidden = false;
      complain(why);
      add.focus();
    }

    request.upload.onprogress = ({ loaded, total }) => {
      bar.value = loaded / total;
      step.textContent = `Sending: ${sizeText(loaded)} of ${sizeText(total)}`;
    };
    // Once it has all gone, only the job's own page can cancel it.
    request.upload.onload = () => cancel.remove();
    request.onabort = () => stop("");
    request.onerror = () => stop("The upload was cut off. Check that the site is still running, and press “Add” again.");
    request.onload = () => {
      if (request.status === 200) {
        stop("");
        return location.assign(request.responseURL);
      }
      const said = request.response?.querySelector(".message.error, main h1 + p");
      stop(said?.textContent ?? "The site refused the upload. Reload this page, and try again.");
    };
    request.open("POST", form.action);
    request.responseType = "document";
    request.send(data);
    actions.hidden = true;
    actions.after(working);
    cancel.focus({ preventScroll: true });
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const files = [...chosen.values()].flat();
    const isTooLarge = sizeOf(files) > Number(zone.dataset.most);
    complain(isTooLarge ? zone.dataset.tooLarge : "");
    if (!sending && !isTooLarge) send(files);
  });

  for (const input of form.querySelectorAll("[type=file]")) {
    const take = () => {
      choose([...input.files].map((file) => [file.webkitRelativePath || file.name, file]));
      input.value = "";
    };
    input.addEventListener("change", take);
    if (input.files.length) take();
  }

  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    form.closest("details")?.setAttribute("open", "");
    if (!sending) dropped(event.dataTransfer);
  });

  actions.before(problem);
  zone.classList.add("scripted");
  zone.querySelector(".drop-call").hidden = false;
})();
